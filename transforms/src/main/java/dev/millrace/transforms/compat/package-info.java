/** Imitates Logstash, Canal and go-mysql-elasticsearch (the "river"), for the transforms that replace them. */
package dev.millrace.transforms.compat;
