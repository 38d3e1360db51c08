# Written by `npm run generate` from packages/charts.
apiVersion: v2
name: certificates
description: >-
  Issues and renews the certificates of Classgate's webhook, catalog and NATS
  connections
dependencies:
  - name: library
    version: 0.1.0
    import-values:
      - child: global
        parent: global
    repository: file://../library
    tags:
      - alone
version: 0.1.0
appVersion: 0.1.0
