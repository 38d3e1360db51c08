# Written by `npm run generate` from packages/charts.
apiVersion: v2
name: classgate
description: >-
  Per-tenant rules and defaults for PriorityClasses, StorageClasses and other
  classes
dependencies:
  - name: library
    version: 0.1.0
    import-values:
      - child: global
        parent: global
  - name: nats
    version: 0.1.0
    condition: nats.enabled
  - name: certificates
    version: 0.1.0
    condition: certificates.enabled
  - name: watcher
    version: 0.1.0
    condition: watcher.enabled
  - name: policy-cache
    version: 0.1.0
    condition: policy-cache.enabled
  - name: admission
    version: 0.1.0
    condition: admission.enabled
  - name: routes
    version: 0.1.0
    condition: routes.enabled
  - name: tenancy
    version: 0.1.0
    condition: tenancy.enabled
  - name: quota
    version: 0.1.0
    condition: quota.enabled
  - name: catalog
    version: 0.1.0
    condition: catalog.enabled
  - name: audit
    version: 0.1.0
    condition: audit.enabled
version: 0.1.0
appVersion: 0.1.0
