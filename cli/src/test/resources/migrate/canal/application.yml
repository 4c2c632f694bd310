server:
  port: 8081
canal.conf:
  mode: tcp
  flatMessage: true
  zookeeperHosts:
  consumerProperties:
    canal.tcp.server.host: 127.0.0.1:11111
  srcDataSources:
    defaultDS:
      url: jdbc:mysql://127.0.0.1:3306/old_canal?useUnicode=true&serverTimezone=Asia/Shanghai
      username: sync
      password: sync
  canalAdapters:
  - instance: example
    groups:
    - groupId: g1
      outerAdapters:
      - name: logger
      - name: es7
        hosts: 127.0.0.1:9200
        properties:
          mode: rest
          cluster.name: elasticsearch
