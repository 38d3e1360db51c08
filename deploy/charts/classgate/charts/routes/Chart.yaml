# Written by `npm run generate` from packages/charts.
apiVersion: v2
name: routes
description: Writes the webhook entries that let allowed objects skip the webhook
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
