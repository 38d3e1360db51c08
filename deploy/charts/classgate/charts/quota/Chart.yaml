# Written by `npm run generate` from packages/charts.
apiVersion: v2
name: quota
description: Counts the pods and claims that ClassQuotas limit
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
