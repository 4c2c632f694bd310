- pipeline.id: shop
  path.config: "/usr/share/logstash/pipeline/*.conf"
  pipeline:
    workers: 2
  queue.type: persisted
