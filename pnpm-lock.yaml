lockfileVersion: '9.0'

settings:
  autoInstallPeers: true
  excludeLinksFromLockfile: false

overrides:
  '@nats-io/nats-core': ^3.5.0

importers:

  .:
    dependencies:
      deno:
        specifier: 2.9.11
        version: 2.9.11
    devDependencies:
      '@biomejs/biome':
        specifier: ~2.6.13
        version: 2.6.13
      '@types/node':
        specifier: ^26.6.13
        version: 26.6.13
      esbuild:
        specifier: ^0.28.2
        version: 0.28.2
      fast-check:
        specifier: ^5.0.1
        version: 5.0.1
      knip:
        specifier: ^6.63.0
        version: 6.63.0
      typescript:
        specifier: ^7.1.2
        version: 7.1.2
      vitest:
        specifier: ~5.1.2
        version: 5.1.2(@opentelemetry/api@1.10.0)(@types/node@26.6.13)(vite@8.4.6(@types/node@26.6.13)(esbuild@0.28.2)(jiti@2.7.0)(yaml@2.9.1))

  bench:
    dependencies:
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../packages/audit-events
      '@classgate/pki':
        specifier: workspace:*
        version: link:../packages/pki
      '@classgate/policy':
        specifier: workspace:*
        version: link:../packages/policy
      '@classgate/quota':
        specifier: workspace:*
        version: link:../packages/quota
      '@classgate/routes':
        specifier: workspace:*
        version: link:../packages/routes
      fast-json-patch:
        specifier: ^3.2.2
        version: 3.2.2
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
      p-map:
        specifier: ^7.1.2
        version: 7.1.2
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  e2e:
    dependencies:
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../packages/audit-events
      '@classgate/audit-publisher':
        specifier: workspace:*
        version: link:../packages/audit-publisher
      '@classgate/audit-reader':
        specifier: workspace:*
        version: link:../packages/audit-reader
      '@classgate/bus':
        specifier: workspace:*
        version: link:../packages/bus
      '@classgate/charts':
        specifier: workspace:*
        version: link:../packages/charts
      '@classgate/config':
        specifier: workspace:*
        version: link:../packages/config
      '@classgate/kube':
        specifier: workspace:*
        version: link:../packages/kube
      '@classgate/pki':
        specifier: workspace:*
        version: link:../packages/pki
      '@classgate/policy':
        specifier: workspace:*
        version: link:../packages/policy
      '@classgate/policy-history':
        specifier: workspace:*
        version: link:../packages/policy-history
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../packages/policy-source
      '@classgate/preemptions':
        specifier: workspace:*
        version: link:../packages/preemptions
      '@classgate/quota':
        specifier: workspace:*
        version: link:../packages/quota
      '@classgate/routes':
        specifier: workspace:*
        version: link:../packages/routes
      '@classgate/sandbox':
        specifier: workspace:*
        version: link:../packages/sandbox
      '@nats-io/jetstream':
        specifier: ~3.5.0
        version: 3.5.0
      '@nats-io/transport-node':
        specifier: ^3.5.0
        version: 3.5.0
      '@testcontainers/k3s':
        specifier: ~12.2.4
        version: 12.2.4(bare-buffer@3.7.5)
      http-parser-js:
        specifier: ^0.5.11
        version: 0.5.11
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
      playwright-core:
        specifier: ^1.66.1
        version: 1.66.1
      testcontainers:
        specifier: ~12.2.4
        version: 12.2.4(bare-buffer@3.7.5)
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  packages/async:
    dependencies:
      p-retry:
        specifier: ^9.0.0
        version: 9.0.0
      p-timeout:
        specifier: ^8.1.0
        version: 8.1.0

  packages/audit-events:
    dependencies:
      '@classgate/bus':
        specifier: workspace:*
        version: link:../bus
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  packages/audit-publisher:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../audit-events
      '@classgate/bus':
        specifier: workspace:*
        version: link:../bus
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../service-host
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  packages/audit-reader:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../audit-events
      '@classgate/bus':
        specifier: workspace:*
        version: link:../bus
      '@classgate/config':
        specifier: workspace:*
        version: link:../config
      '@nats-io/jetstream':
        specifier: ~3.5.0
        version: 3.5.0
      '@nats-io/transport-node':
        specifier: ^3.5.0
        version: 3.5.0
      zod:
        specifier: ^4.7.4
        version: 4.7.4
    devDependencies:
      json-schema-to-typescript:
        specifier: ^18.2.0
        version: 18.2.0

  packages/bus:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/config':
        specifier: workspace:*
        version: link:../config
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../service-host
      '@nats-io/jetstream':
        specifier: ~3.5.0
        version: 3.5.0
      '@nats-io/transport-node':
        specifier: ^3.5.0
        version: 3.5.0
      zod:
        specifier: ^4.7.4
        version: 4.7.4
    devDependencies:
      '@classgate/sandbox':
        specifier: workspace:*
        version: link:../sandbox

  packages/cel:
    dependencies:
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy

  packages/charts:
    dependencies:
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../audit-events
      '@classgate/cel':
        specifier: workspace:*
        version: link:../cel
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      '@classgate/quota':
        specifier: workspace:*
        version: link:../quota
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
      zod:
        specifier: ^4.7.4
        version: 4.7.4
    devDependencies:
      '@types/js-yaml':
        specifier: ^4.0.9
        version: 4.0.9

  packages/cli:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../audit-events
      '@classgate/audit-reader':
        specifier: workspace:*
        version: link:../audit-reader
      '@classgate/bus':
        specifier: workspace:*
        version: link:../bus
      '@classgate/config':
        specifier: workspace:*
        version: link:../config
      '@classgate/controller':
        specifier: workspace:*
        version: link:../controller
      '@classgate/kube':
        specifier: workspace:*
        version: link:../kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      '@classgate/policy-history':
        specifier: workspace:*
        version: link:../policy-history
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../policy-source
      '@classgate/preemptions':
        specifier: workspace:*
        version: link:../preemptions
      '@classgate/quota':
        specifier: workspace:*
        version: link:../quota
      '@classgate/routes':
        specifier: workspace:*
        version: link:../routes
      '@classgate/sandbox':
        specifier: workspace:*
        version: link:../sandbox
      '@classgate/scanner':
        specifier: workspace:*
        version: link:../scanner
      '@exodus/bytes':
        specifier: ^1.16.0
        version: 1.16.0
      '@types/columnify':
        specifier: ^1.5.4
        version: 1.5.4
      '@types/js-yaml':
        specifier: ^4.0.9
        version: 4.0.9
      columnify:
        specifier: ^1.6.0
        version: 1.6.0
      commander:
        specifier: ^15.1.0
        version: 15.1.0
      fastest-levenshtein:
        specifier: ^1.0.16
        version: 1.0.16
      hono:
        specifier: ^5.0.10
        version: 5.0.10
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
      p-map:
        specifier: ^7.1.2
        version: 7.1.2
      picocolors:
        specifier: ^1.1.1
        version: 1.1.1
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  packages/cluster-queue:
    dependencies:
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      zod:
        specifier: ^4.7.4
        version: 4.7.4
    devDependencies:
      fast-json-patch:
        specifier: ^3.2.2
        version: 3.2.2

  packages/config:
    dependencies:
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  packages/controller:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/kube':
        specifier: workspace:*
        version: link:../kube
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../service-host
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3

  packages/kube:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/config':
        specifier: workspace:*
        version: link:../config
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../service-host
      '@kubernetes/client-node':
        specifier: ~2.0.3
        version: 2.0.3(bare-buffer@3.7.5)
      '@types/js-yaml':
        specifier: ^4.0.9
        version: 4.0.9
      '@types/split2':
        specifier: ^4.2.3
        version: 4.2.3
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
      socks-proxy-agent:
        specifier: ^10.1.2
        version: 10.1.2
      split2:
        specifier: ^4.2.0
        version: 4.2.0
      zod:
        specifier: ^4.7.4
        version: 4.7.4
    devDependencies:
      '@classgate/pki':
        specifier: workspace:*
        version: link:../pki

  packages/pki:
    dependencies:
      '@peculiar/x509':
        specifier: ^3.2.0
        version: 3.2.0(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      reflect-metadata:
        specifier: ^0.2.2
        version: 0.2.2

  packages/policy:
    dependencies:
      fastest-levenshtein:
        specifier: ^1.0.16
        version: 1.0.16
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
      lru-cache:
        specifier: ^11.6.12
        version: 11.6.12
      re2js:
        specifier: ^2.14.0
        version: 2.14.0
      zod:
        specifier: ^4.7.4
        version: 4.7.4
    devDependencies:
      '@types/js-yaml':
        specifier: ^4.0.9
        version: 4.0.9
      fast-json-patch:
        specifier: ^3.2.2
        version: 3.2.2

  packages/policy-history:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../audit-events
      '@classgate/bus':
        specifier: workspace:*
        version: link:../bus
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      lru-cache:
        specifier: ^11.6.12
        version: 11.6.12
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  packages/policy-source:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/bus':
        specifier: workspace:*
        version: link:../bus
      '@classgate/config':
        specifier: workspace:*
        version: link:../config
      '@classgate/kube':
        specifier: workspace:*
        version: link:../kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../service-host
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4
    devDependencies:
      '@types/js-yaml':
        specifier: ^4.0.9
        version: 4.0.9

  packages/preemptions:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../audit-events
      '@classgate/audit-publisher':
        specifier: workspace:*
        version: link:../audit-publisher
      '@classgate/config':
        specifier: workspace:*
        version: link:../config
      '@classgate/controller':
        specifier: workspace:*
        version: link:../controller
      '@classgate/kube':
        specifier: workspace:*
        version: link:../kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../policy-source
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../service-host
      lru-cache:
        specifier: ^11.6.12
        version: 11.6.12
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  packages/quota:
    dependencies:
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy

  packages/reference:
    dependencies:
      '@classgate/charts':
        specifier: workspace:*
        version: link:../charts
      '@classgate/cli':
        specifier: workspace:*
        version: link:../cli
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
    devDependencies:
      '@types/js-yaml':
        specifier: ^4.0.9
        version: 4.0.9

  packages/routes:
    dependencies:
      '@classgate/cel':
        specifier: workspace:*
        version: link:../cel
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      '@classgate/quota':
        specifier: workspace:*
        version: link:../quota
      lru-cache:
        specifier: ^11.6.12
        version: 11.6.12
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  packages/rule-status:
    dependencies:
      '@classgate/kube':
        specifier: workspace:*
        version: link:../kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy
      '@classgate/routes':
        specifier: workspace:*
        version: link:../routes
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../service-host

  packages/sandbox:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/kube':
        specifier: workspace:*
        version: link:../kube
      '@classgate/pki':
        specifier: workspace:*
        version: link:../pki
      '@types/js-yaml':
        specifier: ^4.0.9
        version: 4.0.9
      '@types/semver':
        specifier: ^7.8.0
        version: 7.8.0
      '@types/which':
        specifier: ^3.0.5
        version: 3.0.5
      deepmerge-ts:
        specifier: ^9.0.0
        version: 9.0.0
      env-paths:
        specifier: ^5.0.0
        version: 5.0.0
      fast-json-patch:
        specifier: ^3.2.2
        version: 3.2.2
      js-yaml:
        specifier: ^4.4.0
        version: 4.4.2
      semver:
        specifier: ^7.8.6
        version: 7.8.6
      shell-quote:
        specifier: ^1.12.1
        version: 1.12.1
      which:
        specifier: ^7.0.0
        version: 7.0.0

  packages/scanner:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/kube':
        specifier: workspace:*
        version: link:../kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../policy

  packages/service-host:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../async
      '@classgate/config':
        specifier: workspace:*
        version: link:../config
      '@hono/node-server':
        specifier: ^2.2.0
        version: 2.2.0(hono@5.0.10)
      hono:
        specifier: ^5.0.10
        version: 5.0.10
      pino:
        specifier: ^10.4.0
        version: 10.4.0
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  services/admission:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../../packages/audit-events
      '@classgate/audit-publisher':
        specifier: workspace:*
        version: link:../../packages/audit-publisher
      '@classgate/bus':
        specifier: workspace:*
        version: link:../../packages/bus
      '@classgate/cluster-queue':
        specifier: workspace:*
        version: link:../../packages/cluster-queue
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../../packages/policy
      '@classgate/policy-history':
        specifier: workspace:*
        version: link:../../packages/policy-history
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/quota':
        specifier: workspace:*
        version: link:../../packages/quota
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      lru-cache:
        specifier: ^11.6.12
        version: 11.6.12
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4
    devDependencies:
      fast-json-patch:
        specifier: ^3.2.2
        version: 3.2.2

  services/audit:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../../packages/audit-events
      '@classgate/audit-publisher':
        specifier: workspace:*
        version: link:../../packages/audit-publisher
      '@classgate/audit-reader':
        specifier: workspace:*
        version: link:../../packages/audit-reader
      '@classgate/bus':
        specifier: workspace:*
        version: link:../../packages/bus
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/controller':
        specifier: workspace:*
        version: link:../../packages/controller
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../../packages/policy
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/preemptions':
        specifier: workspace:*
        version: link:../../packages/preemptions
      '@classgate/scanner':
        specifier: workspace:*
        version: link:../../packages/scanner
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      '@nats-io/jetstream':
        specifier: ~3.5.0
        version: 3.5.0
      '@nats-io/transport-node':
        specifier: ^3.5.0
        version: 3.5.0
      lru-cache:
        specifier: ^11.6.12
        version: 11.6.12
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  services/catalog:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/bus':
        specifier: workspace:*
        version: link:../../packages/bus
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../../packages/policy
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      '@hono/node-server':
        specifier: ^2.2.0
        version: 2.2.0(hono@5.0.10)
      hono:
        specifier: ^5.0.10
        version: 5.0.10
      lru-cache:
        specifier: ^11.6.12
        version: 11.6.12
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3

  services/certificates:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/controller':
        specifier: workspace:*
        version: link:../../packages/controller
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/pki':
        specifier: workspace:*
        version: link:../../packages/pki
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  services/compact:
    dependencies:
      '@classgate/admission':
        specifier: workspace:*
        version: link:../admission
      '@classgate/audit-publisher':
        specifier: workspace:*
        version: link:../../packages/audit-publisher
      '@classgate/certificates':
        specifier: workspace:*
        version: link:../certificates
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/preemptions':
        specifier: workspace:*
        version: link:../../packages/preemptions
      '@classgate/quota-service':
        specifier: workspace:*
        version: link:../quota
      '@classgate/routes-service':
        specifier: workspace:*
        version: link:../routes
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      '@classgate/tenancy':
        specifier: workspace:*
        version: link:../tenancy
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  services/demo:
    dependencies:
      '@classgate/admission':
        specifier: workspace:*
        version: link:../admission
      '@classgate/audit-publisher':
        specifier: workspace:*
        version: link:../../packages/audit-publisher
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  services/policy-cache:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/audit-events':
        specifier: workspace:*
        version: link:../../packages/audit-events
      '@classgate/audit-publisher':
        specifier: workspace:*
        version: link:../../packages/audit-publisher
      '@classgate/bus':
        specifier: workspace:*
        version: link:../../packages/bus
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/policy':
        specifier: workspace:*
        version: link:../../packages/policy
      '@classgate/policy-history':
        specifier: workspace:*
        version: link:../../packages/policy-history
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3

  services/quota:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/controller':
        specifier: workspace:*
        version: link:../../packages/controller
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../../packages/policy
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/quota':
        specifier: workspace:*
        version: link:../../packages/quota
      '@classgate/routes':
        specifier: workspace:*
        version: link:../../packages/routes
      '@classgate/rule-status':
        specifier: workspace:*
        version: link:../../packages/rule-status
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      lru-cache:
        specifier: ^11.6.12
        version: 11.6.12
      p-map:
        specifier: ^7.1.2
        version: 7.1.2
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  services/routes:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/controller':
        specifier: workspace:*
        version: link:../../packages/controller
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../../packages/policy
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/routes':
        specifier: workspace:*
        version: link:../../packages/routes
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      limiter:
        specifier: ^4.1.0
        version: 4.1.0
      p-debounce:
        specifier: ^6.0.0
        version: 6.0.0
      p-limit:
        specifier: ^7.3.3
        version: 7.3.3
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  services/tenancy:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/controller':
        specifier: workspace:*
        version: link:../../packages/controller
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/policy':
        specifier: workspace:*
        version: link:../../packages/policy
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/routes':
        specifier: workspace:*
        version: link:../../packages/routes
      '@classgate/rule-status':
        specifier: workspace:*
        version: link:../../packages/rule-status
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host
      prom-client:
        specifier: ^15.1.3
        version: 15.1.3
      zod:
        specifier: ^4.7.4
        version: 4.7.4

  services/watcher:
    dependencies:
      '@classgate/async':
        specifier: workspace:*
        version: link:../../packages/async
      '@classgate/bus':
        specifier: workspace:*
        version: link:../../packages/bus
      '@classgate/config':
        specifier: workspace:*
        version: link:../../packages/config
      '@classgate/kube':
        specifier: workspace:*
        version: link:../../packages/kube
      '@classgate/policy-source':
        specifier: workspace:*
        version: link:../../packages/policy-source
      '@classgate/service-host':
        specifier: workspace:*
        version: link:../../packages/service-host

packages:

  '@balena/dockerignore@1.0.2':
    resolution: {integrity: sha512-wMue2Sy4GAVTk6Ic4tJVcnfdau+gx2EnG7S+uAEe+TWJFqE4YoWN4/H8MSLj4eYJKxGg26lZwboEniNiNwZQ6Q==}

  '@biomejs/biome@2.6.13':
    resolution: {integrity: sha512-dSSwpdbpwQ84KG9P3+ntL3OFM1gsGG1zcInLnPOoQaxj0fqzPiiWxq7LhDFl2TgZKU7vdSTeUtjH4zYDjii88Q==}
    engines: {node: '>=14.21.3'}
    hasBin: true

  '@biomejs/cli-android-arm64@2.6.13':
    resolution: {integrity: sha512-Uu6metUq8M61Dz7Mk3oWMkzhhC6Mbq8X6HSZLlyYGXAFg9pDTTDggqiSltF2Rgnehy2Y4l7Okpd0sNTpgoUEVg==}
    engines: {node: '>=14.21.3'}
    cpu: [arm64]
    os: [android]

  '@biomejs/cli-android-x64@2.6.13':
    resolution: {integrity: sha512-lddQop25FcFleZYJQ8uoZ2Hi33qd5B1s/NdHWC1/Q4A1iLYNFvIAMVI2R0tMD/9u/S/RKyNrA7orlSTEHNI4rg==}
    engines: {node: '>=14.21.3'}
    cpu: [x64]
    os: [android]

  '@biomejs/cli-darwin-arm64@2.6.13':
    resolution: {integrity: sha512-tqNG/eWVZuAA5bLW9t6YdGXUoh5A7+VFwJQwJwwd1gLLK+xgVsFcuPS0GpCx7KktbvNjrpUg/Jy33Fm7VjwrYw==}
    engines: {node: '>=14.21.3'}
    cpu: [arm64]
    os: [darwin]

  '@biomejs/cli-darwin-x64@2.6.13':
    resolution: {integrity: sha512-Q4/xtXQgGzXSL+MXHvTUz12O6KGU09zwy/9Yu7/nYBHDlM/nnWZ7zLbffEojy25OHIaQci4nGNDCCJYEktkQ5g==}
    engines: {node: '>=14.21.3'}
    cpu: [x64]
    os: [darwin]

  '@biomejs/cli-linux-arm64-musl@2.6.13':
    resolution: {integrity: sha512-AiX+c77Y2bZHHE4my6AgP+sRjJkD5ZBrCI4j0oDXE/fPnjvQQYXLi0wnu9Pq332ZnL3h99SRKd4cQHGl8DsxdA==}
    engines: {node: '>=14.21.3'}
    cpu: [arm64]
    os: [linux]
    libc: [musl]

  '@biomejs/cli-linux-arm64@2.6.13':
    resolution: {integrity: sha512-5TUk4B+CM/pNP1/JUu/tTaRIEEZcXgsUuxDKu6DpA73Y1DmUXs1jedbXXy9qWti1OtTGkjAboLT+vJJTB0Ow1A==}
    engines: {node: '>=14.21.3'}
    cpu: [arm64]
    os: [linux]
    libc: [glibc]

  '@biomejs/cli-linux-x64-musl@2.6.13':
    resolution: {integrity: sha512-/iSp3P6XSO53s/41dqE89b5GB7c9ORX5WtlWniyzfk6Vsa+Lj8JzbHyMhzC7V1Q1LCWaLkWAbnCH1MEjC2r4aw==}
    engines: {node: '>=14.21.3'}
    cpu: [x64]
    os: [linux]
    libc: [musl]

  '@biomejs/cli-linux-x64@2.6.13':
    resolution: {integrity: sha512-kyQ4lUqMVyKW8nyAZFnTPRIsZVNws8tsKwShhAMWeGrHzD5ll1U2N811MW1r5TABIolGRmbB9NqGcLZWyZXMpA==}
    engines: {node: '>=14.21.3'}
    cpu: [x64]
    os: [linux]
    libc: [glibc]

  '@biomejs/cli-win32-arm64@2.6.13':
    resolution: {integrity: sha512-4rgnhfmcia6iq2pZpHA8jnSXTZeqJqJSmzjUxCQ/r2b9SzDD3JOk9zCNH8Zan+s8rMXzfmi073EdiMLAm4/qhg==}
    engines: {node: '>=14.21.3'}
    cpu: [arm64]
    os: [win32]

  '@biomejs/cli-win32-x64@2.6.13':
    resolution: {integrity: sha512-V38mVyJ3WBZMCCKF58hHc1/upQnB2QvNNpCs9fPLY7mfp29M6H7ew2ZXn70HA6XrzoS+vfsPJDnm6OQAA4LsEA==}
    engines: {node: '>=14.21.3'}
    cpu: [x64]
    os: [win32]

  '@deno/darwin-arm64@2.9.11':
    resolution: {integrity: sha512-3SbqwUcHOVCsVYZAuliHibisA4P5mLnmZg2I5zLkyWHDl3tYvIn2dtcAgiUTHPQthhmCmguWTV0S9Gym2y0FQw==}
    cpu: [arm64]
    os: [darwin]

  '@deno/darwin-x64@2.9.11':
    resolution: {integrity: sha512-zt/VwIsRri0FfGaWGbNpiNLN+TzqaX3YoYM2/E96ot9spiNjxDZS81ahF8CJ0lXmyZz27eV25El/84la2dVipA==}
    cpu: [x64]
    os: [darwin]

  '@deno/linux-arm64-glibc@2.9.11':
    resolution: {integrity: sha512-j0z3MS9mE38mRUPZRfL0KrwHZxdZWkhiQ2ZMBIpn6Cq449GfcO2/08e1oJFNWtIzV3CU1XtaCkjITPjbJ6wIrA==}
    cpu: [arm64]
    os: [linux]
    libc: [glibc]

  '@deno/linux-x64-glibc@2.9.11':
    resolution: {integrity: sha512-YaUdEATJDlunnuEqEUeHAJqG2/GaNdtkH+hphSx1j23mQpZUFbntqL52Keok4W8WWknOV5ZB5eXOwZaB0vyt4w==}
    cpu: [x64]
    os: [linux]
    libc: [glibc]

  '@deno/win32-arm64@2.9.11':
    resolution: {integrity: sha512-Tby0LpFHX1mdD9PFQOCui8bO8mFDyPTFMH1dmnxJYHrLcPbwI+aVxVQQ6sUyZoWpSJznSL2kB6Cv6ccI0NsOzw==}
    cpu: [arm64]
    os: [win32]

  '@deno/win32-x64@2.9.11':
    resolution: {integrity: sha512-ImlfqUcT0EqdDuE37V9WN0KX7V11CelmxrzglAYsx4tbw0WgnuQlPqHFXEyHCeJoSjFaOfhLV2o9/qNnltOsRw==}
    cpu: [x64]
    os: [win32]

  '@emnapi/core@2.0.0-beta.3':
    resolution: {integrity: sha512-KA+gOBtbifRATmUa/Gpf5C2B2EJ0r4brHUT3XSgACeHREcuiObXH56xd+B3fFsEFbUT04VBEe6MuZiCtMp0tQg==}

  '@emnapi/runtime@2.0.0-beta.3':
    resolution: {integrity: sha512-ayb/PyyLzpwRyFVxeC0uoEHu59QlB1iWGcGsOpXQcaB/Dc+uGfBmNmpCHp3HmTT0t8lSsMmg3j7+tdJW/TlHjQ==}

  '@emnapi/wasi-threads@2.2.0':
    resolution: {integrity: sha512-JP7OYH38Q7+pyTAe14raZHLQIK7BDKbdwji+Xi3pcd/6QkJYQH3SX4wu6EplGrGJWRepoNzedfm0G3B9Z4e9Rw==}

  '@esbuild/aix-ppc64@0.28.2':
    resolution: {integrity: sha512-XExcO+dvLKvVtNTibSTBej1NCAbaGhWn9Ww1ZPx80qsahhPFe/8jgWP0IchNe0F3HwkU7n8ejhH8bjonqht8mQ==}
    engines: {node: '>=18'}
    cpu: [ppc64]
    os: [aix]

  '@esbuild/android-arm64@0.28.2':
    resolution: {integrity: sha512-5YfKeeI8qWfBZIX+u2xZC3Zlb3Os/gLS2sbEKM+I4ZOcsWmHS2WLysCcQZDAFRslDUU5Oiq44gf6PYN1vGwG5A==}
    engines: {node: '>=18'}
    cpu: [arm64]
    os: [android]

  '@esbuild/android-arm@0.28.2':
    resolution: {integrity: sha512-kXXoiPVVGQcnIYGOeaovwOURpniDBpSq4A03qkQ+BMQqtGG6HYap3xne9C1O1yo4TR3qxlCX5IqqmX6fFo2Lqg==}
    engines: {node: '>=18'}
    cpu: [arm]
    os: [android]

  '@esbuild/android-x64@0.28.2':
    resolution: {integrity: sha512-O387ite7SzUyCcy3JQX4P4bLtEA7bLLkx+esve5JHnyYfNTxcVpXZo9jhdB0lTKN44gztELTdU7nS8Nr16Fs1Q==}
    engines: {node: '>=18'}
    cpu: [x64]
    os: [android]

  '@esbuild/darwin-arm64@0.28.2':
    resolution: {integrity: sha512-n4KqkOQrraxHJcgjM1RvwbigfQKIKJVpM7xp+KsxiyUSrRdIXnt73VhrPAx0fV44hgfmIVKjxMN9J1t5jySVkw==}
    engines: {node: '>=18'}
    cpu: [arm64]
    os: [darwin]

  '@esbuild/darwin-x64@0.28.2':
    resolution: {integrity: sha512-uq6suIWYP37qzGddBKPw5QEQPi6HiLGsO7UmkpfyaYNQ3D+rN6w6WfwH+nuqcGXWvawGwxOEroO4YGnFh95azw==}
    engines: {node: '>=18'}
    cpu: [x64]
    os: [darwin]

  '@esbuild/freebsd-arm64@0.28.2':
    resolution: {integrity: sha512-n+I0BTSRIoy+d6RPKnEVwql5UwBJolytvY4mAOIEJorKlqgPII8ix6slVVrfZ5Tnj7glIZvloylbB/EJPMWEXw==}
    engines: {node: '>=18'}
    cpu: [arm64]
    os: [freebsd]

  '@esbuild/freebsd-x64@0.28.2':
    resolution: {integrity: sha512-78XJTJkvPs0kz2w61301PJjXl4g7q3JqiYMZ/M/yVI73EHBrCRTgkhu9oqG7vPqq+a/yadEW8aD+agKlk5xrmg==}
    engines: {node: '>=18'}
    cpu: [x64]
    os: [freebsd]

  '@esbuild/linux-arm64@0.28.2':
    resolution: {integrity: sha512-pW4AC0P3it8c7do9MVM4p51FzHzdM/TZrerurgRcHJ2WTa1VQ1CIq18xncfpBJw4ojkiZZrKW2yIBWBP92j6Ug==}
    engines: {node: '>=18'}
    cpu: [arm64]
    os: [linux]

  '@esbuild/linux-arm@0.28.2':
    resolution: {integrity: sha512-XlDnu2q5yoqems+xay6wSAcg9DDD7K9RLKZEBOMZm3ckNpJBvOX20tSfby8KfrrhINDyv9V2YVZKY/SpoGJI8w==}
    engines: {node: '>=18'}
    cpu: [arm]
    os: [linux]

  '@esbuild/linux-ia32@0.28.2':
    resolution: {integrity: sha512-CYbnj78HsIeA+DhgUKgFCfvNsTHFhMMrinUrMZpDXJXKN8T3XViTZ/+wtHeVxEWY8ewSzTFN+nRmSwO2tZaLUQ==}
    engines: {node: '>=18'}
    cpu: [ia32]
    os: [linux]

  '@esbuild/linux-loong64@0.28.2':
    resolution: {integrity: sha512-buwkd8nsph4R+ajRvw0qM5Hja/TXQow3ptzWO2EbG/cqcIkHloRrdlBtQlshyYGTNFvfkfJ5tpPLVkY4DtsPfQ==}
    engines: {node: '>=18'}
    cpu: [loong64]
    os: [linux]

  '@esbuild/linux-mips64el@0.28.2':
    resolution: {integrity: sha512-ZVykbDyk7519VwiNb9Lcj9m8XM6v5V9uKPvrEMkkEedVewf+0itkhahp4HDpgERXhwLRpWFypsGbG/J8s0QjJA==}
    engines: {node: '>=18'}
    cpu: [mips64el]
    os: [linux]

  '@esbuild/linux-ppc64@0.28.2':
    resolution: {integrity: sha512-CAXl+Dtd9UUuJd8pKKdwh6MLm3MUMiqMPmhZ3tTSXPqfyQ3vDl6R5hZdZ/kYojK4ofXtdfSv1tFq8XzWx3heNQ==}
    engines: {node: '>=18'}
    cpu: [ppc64]
    os: [linux]

  '@esbuild/linux-riscv64@0.28.2':
    resolution: {integrity: sha512-GeXCej4IQtU1B+QlDV8W/RRvbzI3O/Stss+/bCXv4lZls5WGRtu2a+3JkA3i4qIUlMXpcHebWpF8AkJhATowuA==}
    engines: {node: '>=18'}
    cpu: [riscv64]
    os: [linux]

  '@esbuild/linux-s390x@0.28.2':
    resolution: {integrity: sha512-3H1weTYZPxt/WOhByszQZybS9w5lKzUn1FDMsgEChbHWQwHYQQRfBxgCcZvPhjHfKyJjIievvMmEUawJrdY9Dg==}
    engines: {node: '>=18'}
    cpu: [s390x]
    os: [linux]

  '@esbuild/linux-x64@0.28.2':
    resolution: {integrity: sha512-4xTZr1FUmSoQW4XIWmit3tzQrUTZM+N3P0XV8xROKYF50XfI7xeO90+1bZvNwxIufQ9hDQVRJH5YhgPVF8A/HQ==}
    engines: {node: '>=18'}
    cpu: [x64]
    os: [linux]

  '@esbuild/netbsd-arm64@0.28.2':
    resolution: {integrity: sha512-sSATRjPeDBg3pdgHoQfoYBob11Kk1FGa9lui5RIHZCoCkJa9QKlvl3/vKz2usCmYYjs7ymJR/2Nnsqe+Hjt5nw==}
    engines: {node: '>=18'}
    cpu: [arm64]
    os: [netbsd]

  '@esbuild/netbsd-x64@0.28.2':
    resolution: {integrity: sha512-lqnzCV+mM0gIADaKihiCg6ifgfU2L3h5E33rNQBN1Y4MaVGnzryzmvvf7UHxprpQdE8hpqLolJ9Rl+SkIRDpyw==}
    engines: {node: '>=18'}
    cpu: [x64]
    os: [netbsd]

  '@esbuild/openbsd-arm64@0.28.2':
    resolution: {integrity: sha512-AL2qJILH7lNjrDmCQDvdxMfAUIv8KMNZOvrwAQ8i8//ntL9FflhOyMJ8OZSMBb8/AWXe3/5v5S20y3zCoZWKoQ==}
    engines: {node: '>=18'}
    cpu: [arm64]
    os: [openbsd]

  '@esbuild/openbsd-x64@0.28.2':
    resolution: {integrity: sha512-QtiuPytchRyC4rwUKhexJdQKvDuZ6hWloi3igqPQNUJCS1/v9EiO3UTOXR6A3FoMo4fnAKbWJdqaIwhOzh8qEw==}
    engines: {node: '>=18'}
    cpu: [x64]
    os: [openbsd]

  '@esbuild/openharmony-arm64@0.28.2':
    resolution: {integrity: sha512-WkhYDmpTjLvGlScA1rwjRUmhl4k8oXR3cIbtqWmELgU/dFeHHlEllxDvdWcNJV9rbzCexB5vz8gtNewWLgCT7Q==}
    engines: {node: '>=18'}
    cpu: [arm64]
    os: [openharmony]

  '@esbuild/sunos-x64@0.28.2':
    resolution: {integrity: sha512-GPMSkTOtMnv2U2F8gxe4Io6qmVs+YKyp832Etqqxr0hFngmXQ3rzwytelm3GIn7T4VviRUlf3sOgBOiTdvaf7g==}
    engines: {node: '>=18'}
    cpu: [x64]
    os: [sunos]

  '@esbuild/win32-arm64@0.28.2':
    resolution: {integrity: sha512-PIhhEkE9uPBleRBrQEJpUn7MBnibZzbGzYWPmY3x+YoVg/95zbjB4CxPPOQ8l5tYYM4mMaCthF8/1DIfBQQyWQ==}
    engines: {node: '>=18'}
    cpu: [arm64]
    os: [win32]

  '@esbuild/win32-ia32@0.28.2':
    resolution: {integrity: sha512-YmJbfTlvU7Sdn9BB+4PRES4oB6pxgS37MAONj+hBr/cpXS1aBPKXxNnDbu+QCWPj0o9dgyxeq79g6c5P8KeuYA==}
    engines: {node: '>=18'}
    cpu: [ia32]
    os: [win32]

  '@esbuild/win32-x64@0.28.2':
    resolution: {integrity: sha512-5ebpxr3nWMzrL/rnUI755Jkuee0bHL/Gq0WTF9lvcpv73wAp5eu8MfBUgWK9bhWvZjj7yX8etf/8tI8Ney695g==}
    engines: {node: '>=18'}
    cpu: [x64]
    os: [win32]

  '@exodus/bytes@1.16.0':
    resolution: {integrity: sha512-IcpW84uEn3N7ETtNZMlxKhfl6Pec8rUNGOTBtWbK1FKhJxIFAptZyVrvVRVBimAJxJCgc3PxepxkdWWG4DVzfA==}
    engines: {node: ^20.19.0 || ^22.12.0 || >=24.0.0}
    peerDependencies:
      '@noble/hashes': ^1.8.0 || ^2.0.0
    peerDependenciesMeta:
      '@noble/hashes':
        optional: true

  '@grpc/grpc-js@1.14.7':
    resolution: {integrity: sha512-W4W/fcBMGRVtG6dW2c7cw2mnpS3hvbBd+oQXjh2iYFTZDk1JJmcNqkM5KSaPubQpamlUUurrlb7G1s9NJeERmQ==}
    engines: {node: '>=12.10.0'}

  '@grpc/proto-loader@0.7.15':
    resolution: {integrity: sha512-tMXdRCfYVixjuFK+Hk0Q1s38gV9zDiDJfWL3h1rv4Qc39oILCu1TRTDt7+fGUI8K4G1Fj125Hx/ru3azECWTyQ==}
    engines: {node: '>=6'}
    hasBin: true

  '@grpc/proto-loader@0.8.1':
    resolution: {integrity: sha512-wtF6h+DY6M3YaDBPAmvuuA6jV8Sif9MjtOI5euKFWRgCDl5PeDpPsHR9u2l6St5ceY8AZgoNDww5+HvEsXFsGg==}
    engines: {node: '>=6'}
    hasBin: true

  '@hono/node-server@2.2.0':
    resolution: {integrity: sha512-eRiJ2DMgLE5RPSUmU/MApJpXf5TqK3RnGdqXldPExzX/90FdXN4o92r4TDSXowMSEJ6HSNJB6XfBiuiGsqdP4g==}
    engines: {node: '>=22.12.0'}
    peerDependencies:
      hono: ^4 || ^5.0.0-0

  '@jridgewell/resolve-uri@3.1.3':
    resolution: {integrity: sha512-lhTtjtoEArWBjismtfS761S9Hlyn+nIZqOZVYoZ1Xn82PMNMVnk+jj/NhC4fAXGTs7ydONcJiR5vyQBTMDu27g==}
    engines: {node: '>=6.0.0'}

  '@jridgewell/sourcemap-codec@1.6.0':
    resolution: {integrity: sha512-T7jf+5zgsZHwNJ4lvQ7/aezbyk0nNX+zJVWpmHA7VYsEx7a7qr5Rg5IbtJFqkgze5Y2sruq1RUY8Q837Od7iFw==}

  '@jridgewell/trace-mapping@0.3.31':
    resolution: {integrity: sha512-zzNR+SdQSDJzc8joaeP8QQoCQr8NuYx2dIIytl1QeBEZHJ9uW6hebsrYgbz8hJwUQao3TWCMtmfV8Nu1twOLAw==}

  '@js-sdsl/ordered-map@4.4.2':
    resolution: {integrity: sha512-iUKgm52T8HOE/makSxjqoWhe95ZJA1/G1sYsGev2JDKUSS14KAgg1LHb+Ba+IPow0xflbnSkOsZcO08C7w1gYw==}

  '@kubernetes/client-node@2.0.3':
    resolution: {integrity: sha512-T9s07XFYJFI+ubBAR7nGvc7eZCn8tZDBtQE9AkS6f1wr5i7FA5vegI2aYVCcPkLJFg+1EElpwvxPPklH2DVBhA==}

  '@kwsites/file-exists@1.1.1':
    resolution: {integrity: sha512-m9/5YGR18lIwxSFDwfE3oA7bWuq9kdau6ugN4H2rJeyhFQZcG9AgSHkQtSD15a8WvTgfz9aikZMrKPHvbpqFiw==}

  '@napi-rs/wasm-runtime@1.3.0':
    resolution: {integrity: sha512-S3gO1nTb64lybyfaHQ4MCRqCvNK34ikSCjkd56vZfSYbOpAHJ+C8Word1j98tZ2J0U8Ao8tG/d4uhSusnNbjNA==}
    engines: {node: ^20.19.0 || ^22.13.0 || >=23.5.0}
    peerDependencies:
      '@emnapi/core': ^1.7.1 || 2.0.0-beta.2 || 2.0.0-beta.3 || 2.0.0-beta.4 || 2.0.0-beta.5 || 2.0.0-beta.6
      '@emnapi/runtime': ^1.7.1 || 2.0.0-beta.2 || 2.0.0-beta.3 || 2.0.0-beta.4 || 2.0.0-beta.5 || 2.0.0-beta.6

  '@nats-io/jetstream@3.5.0':
    resolution: {integrity: sha512-+auzo9mYvcsqq+H1ZBdSslkiPF96W4zbqpAT9Ni6ComcaA+j9cLpGGYYWpDqJCRrArZ8AxVAYvd7IxukZ/9z7w==}
    engines: {node: '>= 22'}

  '@nats-io/nats-core@3.5.0':
    resolution: {integrity: sha512-iHsKhlzINdpL27pxvbHhBLRs4mnAKDfYrXMReBDNqvhKb/yVxz+Vz2rXujBAUiMsfOXFzixUK4Uu/qNnDRjZvA==}
    engines: {node: '>= 22'}

  '@nats-io/nkeys@2.1.0':
    resolution: {integrity: sha512-vLMgwfPouG2Utp3hHUfdmMVEGEQ202tLES/pOAOfTJR5hwWGymm2mKuo3UMYv9kNw7awpcTBfEAljFqZcFm1lA==}
    engines: {node: '>=18.0.0'}

  '@nats-io/nuid@3.1.0':
    resolution: {integrity: sha512-NC+JksVZl0zwpwsO6aIvsivqcqzgI2db0gCris/bSdZx56CdyniphijTfcjieUpR4HwZEiiid67NEviQ16sveA==}
    engines: {node: '>= 20'}

  '@nats-io/transport-node@3.5.0':
    resolution: {integrity: sha512-5Ebt62tnQsrrb3p+aHJt0+zRHAkxbUhhD+8HnHNBTYRgXJ2X2LgvOD19EiiAISdW7yR4IQSmsdvpfX+I5oG5ew==}
    engines: {node: '>= 22'}

  '@opentelemetry/api@1.10.0':
    resolution: {integrity: sha512-lMkyes8iHrG+mk6WH7X70MdCLI2RS0FwNBY1PyQ8UemaijE2m5mv5A0Niy3HtbYTFrgkUEQjFMXmSAk2hQDuPQ==}
    engines: {node: '>=8.0.0'}

  '@oxc-parser/binding-android-arm-eabi@0.165.1':
    resolution: {integrity: sha512-LwcEek/OfVwL0OuTMEWqAqDE1rPRXU4JZ8vOADcnoQ1odO501mLNVS//P3yVZt91QBXZUc5zXWBl9Gs5anmICA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm]
    os: [android]

  '@oxc-parser/binding-android-arm64@0.165.1':
    resolution: {integrity: sha512-35+LqF1TX4F+fhTbju88yrY56a1AXhJ8PL2b2aDo0G/GBZi1YzXjHLhDHPigO1AE2jSYPbCoqHnCWAxz0vlqLQ==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [android]

  '@oxc-parser/binding-darwin-arm64@0.165.1':
    resolution: {integrity: sha512-RrseHFhdc+ENJh0mLE/Xn6moDjxpoVkovnER4By+NUV9zPWvTBYSYMx9059K6i1qJ8jhvOYtISBm3pSsouwuSw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [darwin]

  '@oxc-parser/binding-darwin-x64@0.165.1':
    resolution: {integrity: sha512-29mLR88Z2YXrzvzh6Ph1ulNXGybtlYAn93WF76ODB/uMX7hDmrs2WTZhPjopoysyJxFZ4B2EAkJEPYOCybyUSw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [darwin]

  '@oxc-parser/binding-freebsd-x64@0.165.1':
    resolution: {integrity: sha512-03hkzfP2Id53uqDxY07TL6kUNzcOvnm0OkBFaaFeOdctF5vQ67VyG0acghdiwWcjE9ChQvH0nBAs/jfMj6zjHw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [freebsd]

  '@oxc-parser/binding-linux-arm-gnueabihf@0.165.1':
    resolution: {integrity: sha512-X7bbWYEyqFR7NgnArHU3d1jaI6KDfgI0BK85A3dFsoARqf4IIAmJYOf4d0ylhyLXKjVQxUCnGb2sCET90OLjVA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm]
    os: [linux]

  '@oxc-parser/binding-linux-arm-musleabihf@0.165.1':
    resolution: {integrity: sha512-bG1CNlS/ivusri97jXQTdf1q7zJWREK1rMLzHfBolgrs7YvDLa5pkLVLNq8IyHKADrYPLCc5W+tTt/QXNXOJIw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm]
    os: [linux]

  '@oxc-parser/binding-linux-arm64-gnu@0.165.1':
    resolution: {integrity: sha512-zxeFI1FUcH7taUFL6Pb9v7Y3yKa+wcbNYWMxNnqARUw5ELG3vaKTLwSq23+RDntIVPHoI1WTnkgFcPQ3syksvA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [linux]
    libc: [glibc]

  '@oxc-parser/binding-linux-arm64-musl@0.165.1':
    resolution: {integrity: sha512-UvzBn9E2FTKScQ4RSqNRlWLvHsXBTspnKuphuiqJ9u1LxyuLYY8D2HBkFZpORulX1B2Faiu70pV449G+urzoAg==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [linux]
    libc: [musl]

  '@oxc-parser/binding-linux-ppc64-gnu@0.165.1':
    resolution: {integrity: sha512-q9/JFgHm4ecv6T2Eiue1vjQtpx4IWwUOau8bwAT/UIA3jwwyJ3OGckMpZu9TYCgRhu0DnajzLdRVrRGxmG6W5Q==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [ppc64]
    os: [linux]
    libc: [glibc]

  '@oxc-parser/binding-linux-riscv64-gnu@0.165.1':
    resolution: {integrity: sha512-7uFOAFWn7FkvpXGIjcQc2pE719KoMc3XM3E0TM7AlIeyovEamA0xxdKuUHYGQtkAFnkWjmEUgCAu7MgjwkKb8Q==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [riscv64]
    os: [linux]
    libc: [glibc]

  '@oxc-parser/binding-linux-riscv64-musl@0.165.1':
    resolution: {integrity: sha512-eVffTy4w/coH4FI9DmkW4o+ldOBsQOxLJs1XMMKk4Q7r0GplZvaHQ6M6zxtquCEQ6qVO1ng2DGSyNW/qrwdPFQ==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [riscv64]
    os: [linux]
    libc: [musl]

  '@oxc-parser/binding-linux-s390x-gnu@0.165.1':
    resolution: {integrity: sha512-2dAFdgkeJuXk7dvNFWLbr0YTU5hmZGn4qUQyv/ttrRlK7vbyqkUsBzU71b1UvrG64eQ/nvJL+XRYQUSKbBeuAA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [s390x]
    os: [linux]
    libc: [glibc]

  '@oxc-parser/binding-linux-x64-gnu@0.165.1':
    resolution: {integrity: sha512-qQ9/zFPWQKIfGaBOmh4VrWMUVyQnMTrvmgod9WmQ5pEgQ3WBIfvXyEhFmQPnCE+X7GZBcQRQ/pNg2chR8KHK/A==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [linux]
    libc: [glibc]

  '@oxc-parser/binding-linux-x64-musl@0.165.1':
    resolution: {integrity: sha512-eL8FLuJ2hAkfcpG1/8SmziT7O4Krp5skOqN1aXEk2SeuEQi2x++kaLYbWMwbK9VkvJrEF3K42+Lyrx2GrznDUw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [linux]
    libc: [musl]

  '@oxc-parser/binding-openharmony-arm64@0.165.1':
    resolution: {integrity: sha512-fH2I86c2qNNeUwmdwc2NxNRfu8az8axtD4BhEyckj5AtS+ui9IxsaQxbsClwPloEFRJmtHCQwtj7t58afPXHiA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [openharmony]

  '@oxc-parser/binding-win32-arm64-msvc@0.165.1':
    resolution: {integrity: sha512-mih/WUIF4UiMfw3PJc8WcRAg/kyXAlPtcbnB+Ghdr4lxE5ntHtqBTrdukIXateZ/VrDeF+S7zN5XD41le6xDfg==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [win32]

  '@oxc-parser/binding-win32-ia32-msvc@0.165.1':
    resolution: {integrity: sha512-TsN1LWiwFQHpeJWbLpwsljZftmOODL4JATRnrlS/mG8lcGUVHtUQZFzaLFd3z5pKRSMMSvZ4slPdilOWVlT0KA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [ia32]
    os: [win32]

  '@oxc-parser/binding-win32-x64-msvc@0.165.1':
    resolution: {integrity: sha512-8ubFI1RY4lYBY1i8CW0uIsjcrRq+huK5I19RH1R3gsNuSZSW+MxxZtQuzIWLz+3XYlUHbVUdW497AncQwF6t8g==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [win32]

  '@oxc-project/types@0.164.0':
    resolution: {integrity: sha512-1JjEcP70HexWwqyVcprAljkmeuPuX455ayiUrqnbXEt3NeN/N0+qxCkln3Gywccyd625TfmrqY3nwoLyKO6r6g==}

  '@oxc-project/types@0.165.1':
    resolution: {integrity: sha512-u0KG+S/5poBpghyPpUabtuANE9DF0xrT60h5ouR2t9GwCHNz6JjBkrlO+/nzTuAlsMJlUysMBsWO3gGcyHGQyg==}

  '@oxc-resolver/binding-android-arm-eabi@11.25.1':
    resolution: {integrity: sha512-H+E9sArmEVcRSO9PdoMDfOFD/n+nc/BCddCWPWzRutXY9JZoAjVuler7lhXZYCM8RUGJTB61U7iiZ+3gWLRHzg==}
    cpu: [arm]
    os: [android]

  '@oxc-resolver/binding-android-arm64@11.25.1':
    resolution: {integrity: sha512-S53ztLNrihL/7ANS3wAow8owZ1AOvy3MiNBYsbZwer4qUU9qI9ZUrNroS8GEakWYZi8mvCAD8wm2sfm3DeKGyA==}
    cpu: [arm64]
    os: [android]

  '@oxc-resolver/binding-darwin-arm64@11.25.1':
    resolution: {integrity: sha512-49+zrNj/B4WCcAQU0EbdKtZzKGiGcdb3WL7TGIYWGsdrCBw0MP7g2EDwBhlNcNH9LB2b5AHx8aw0/yvuWJemRg==}
    cpu: [arm64]
    os: [darwin]

  '@oxc-resolver/binding-darwin-x64@11.25.1':
    resolution: {integrity: sha512-s5aoVjkr72n8DbPI5OMXnznXQH0yDb/DO2s0yTeWJOzLWqCvHWneHLh9JS04fRKFw22sItIhAdBI1FLV7SBmJg==}
    cpu: [x64]
    os: [darwin]

  '@oxc-resolver/binding-freebsd-x64@11.25.1':
    resolution: {integrity: sha512-1tqUMXjrGRIwk8yOtTptqXJ23niKgf6ENfOBumD9DnnsM2gEMNR3+a8ntiqHvrI4jwE0kktPEjOK5x3Vw7Q2jw==}
    cpu: [x64]
    os: [freebsd]

  '@oxc-resolver/binding-linux-arm-gnueabihf@11.25.1':
    resolution: {integrity: sha512-BHoDGoj4GfYS3bN9t5GHXf8xHawCw2jIGuXbPpZsZzE92T+anFvNfajkNK4A4rIOl4E48yiZJMIvm+kogVRwxQ==}
    cpu: [arm]
    os: [linux]

  '@oxc-resolver/binding-linux-arm-musleabihf@11.25.1':
    resolution: {integrity: sha512-554SS0SUQBa5TvenQ/NiqRybmhVOmTMSmzFqFeBF/I/IgGeLbC+a2H0yEPshKnkWzqCl7slLp4G8aKxSRd0b/Q==}
    cpu: [arm]
    os: [linux]

  '@oxc-resolver/binding-linux-arm64-gnu@11.25.1':
    resolution: {integrity: sha512-lqnlS/MPGu6HVJLM9czCYdaPYNokgXB4bfcr9YKJPCDIayG5JgdGjtctHWjVSBPIwnIp59HBRq7u8ybG5XdHWg==}
    cpu: [arm64]
    os: [linux]
    libc: [glibc]

  '@oxc-resolver/binding-linux-arm64-musl@11.25.1':
    resolution: {integrity: sha512-/ZZ1HAAJ0yvH26F774NiYsZkl1Y9O4nYZMEq9QQQq7DOiBAyLocQg6DrWTxn9FHkGSWsImg0yx/rutm0LTdl/A==}
    cpu: [arm64]
    os: [linux]
    libc: [musl]

  '@oxc-resolver/binding-linux-ppc64-gnu@11.25.1':
    resolution: {integrity: sha512-soiiiZIwPw+ObKW/dctmCvNNHE+nKjX3Kz+pWwV+fVYlALzQQnmO9Eti6UWd8Pzmy4RLjl+Fz/bckfBuFPW4AQ==}
    cpu: [ppc64]
    os: [linux]
    libc: [glibc]

  '@oxc-resolver/binding-linux-riscv64-gnu@11.25.1':
    resolution: {integrity: sha512-UuikGwp3OYlfmbjSsIeoeb7cYiolvM+xMZJsRcyCtiHU4F7/PnCyyp47nzGkZYsTfW+7O4uQ2QRI+bb6uw7yRQ==}
    cpu: [riscv64]
    os: [linux]
    libc: [glibc]

  '@oxc-resolver/binding-linux-riscv64-musl@11.25.1':
    resolution: {integrity: sha512-bcueKXlXrbT69ucnt71Pd80fi/UpPn58F2g+hy9H5TTxQs5waKLha3Ogku96YGS8fT3LNyrbfJJiF1dojZqYlg==}
    cpu: [riscv64]
    os: [linux]
    libc: [musl]

  '@oxc-resolver/binding-linux-s390x-gnu@11.25.1':
    resolution: {integrity: sha512-8/oEBNqWwxx0RnRRPiOp3Ch2A41ueJ0Qrd6cabhXjj923Whl9ad0bYO1m4IamTztRp1yh/JK0CGtdEYxwi73+Q==}
    cpu: [s390x]
    os: [linux]
    libc: [glibc]

  '@oxc-resolver/binding-linux-x64-gnu@11.25.1':
    resolution: {integrity: sha512-oXaipLoseUYpr0LEiZT7Z877IpcAsz4xAuH4WtYVeF98PkOKWiENAWxbOZNUAylpdLE6fopy6XbsblczuAODkw==}
    cpu: [x64]
    os: [linux]
    libc: [glibc]

  '@oxc-resolver/binding-linux-x64-musl@11.25.1':
    resolution: {integrity: sha512-IRDvSRuM0JeU6+Vs7Rh8+RkTZ4vZK/tG/JFg01LBc+kHpICXqQmwEqy7wXLpwisvmlp+R5HZ5yuxZpVvVSYPgA==}
    cpu: [x64]
    os: [linux]
    libc: [musl]

  '@oxc-resolver/binding-openharmony-arm64@11.25.1':
    resolution: {integrity: sha512-luqHKEnr0nFXf87WUvO1HO4EDRJBY5mU5U4i30etwavP6+ARuoJW/ja5xRmL5CV0R2utj5NztEx6+mpYjUkxNA==}
    cpu: [arm64]
    os: [openharmony]

  '@oxc-resolver/binding-wasm32-wasi@11.25.1':
    resolution: {integrity: sha512-E7IZrZoSgXpuCoYEhlq50OROtY4XFKNxYJfVbOhAmn7yimacOP/najA5D26Ud4tjLDMdd1HdTSBuhOOOUm6JWw==}
    engines: {node: ^20.19.0 || ^22.13.0 || >=23.5.0}
    cpu: [wasm32]

  '@oxc-resolver/binding-win32-arm64-msvc@11.25.1':
    resolution: {integrity: sha512-SovwjC+ZYMS+YiUptpHzvB0wAdlC0GiKcQwi2GpAdsG1RP0V4htHEGtcoJyTn8iyDQZ59ggEZbAPTDTsx4Wsqw==}
    cpu: [arm64]
    os: [win32]

  '@oxc-resolver/binding-win32-x64-msvc@11.25.1':
    resolution: {integrity: sha512-hSWbIcoQ4hVLKDPFQFloOKuzu0redPZc+XhO/FFjfXcHdXToWpPA/0uRo0XV1Co6eoeStJqRkbhBAX+IAGuYtA==}
    cpu: [x64]
    os: [win32]

  '@peculiar/asn1-asym-key@3.3.1':
    resolution: {integrity: sha512-yr7jbuj0mbl4MNORMhDyZBpf6IKjzOYs6bhZE7aaDYbM7YHmHJxISC94YBzgQRZh8IkX1CSVHDOMLaNnNkVVYQ==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-cms@3.3.1':
    resolution: {integrity: sha512-+/ADEyx4pDYDMF8RjOlqj0eTQ2tj6xT+ZJ6yf2th42DFQmTz/GpSK1+aUQ56l9iGgdP/kbxmc4vSJc8vxg18yw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-csr@3.3.1':
    resolution: {integrity: sha512-C68rx0m4JfXiCIniGN9Q6UmtTTXHd3qYLwpO47v4b5BhHeRHFC09W6/pr9Z8Ru3AJ/RT582cWTF7aKFoUH6dmg==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-ecc@3.3.1':
    resolution: {integrity: sha512-YmnW2TG4R2ivWG2xbr7Y9LvHREqCAlbu21UOTgINRr93OQEej8DwZXp/5ySCJQ07/T+VGxK9FKhVrJaRfzYPSg==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-pfx@3.3.1':
    resolution: {integrity: sha512-SSmYZV31ulueGi2N6XZNtVEPfx5P7AY+VoqcOys7sRm3fKIuJ3l73/TDuO7IGP5Q4ZkNJQ7LN9B3VHx+TpeoQQ==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-pkcs8@3.3.1':
    resolution: {integrity: sha512-g2HKJbEdpQR3n4pSXIWbeYuIKXgLjmjhzqeCw/v8i1WyQFU7YIvVVdvbQdXYGXuqD8rkCExRsTwxEFD5Ug05yw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-pkcs9@3.3.1':
    resolution: {integrity: sha512-Qapb1QFP6V3DC+r1BTFZZ26yxL70jZvZXNowzKMCIPE4kTdfb3mUFpA+mz4WSUm88mj1EoePjbn6oMmE4+SP1g==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-rsa@3.3.1':
    resolution: {integrity: sha512-d66SCkPKha9JXcsqex1T/VGeS7Dz3C1LICZDBPV91bSPzGEuBty/crDPeoik/zy3J6QV71cUFEyeX3Mr+cP9qg==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-schema@3.3.1':
    resolution: {integrity: sha512-+cpFk0wtXUyDAz3b6E2FqZmHX5hfZTi95U8VJWL9kBmF9PCe98gRaycXToKM0DtItGo+/6KWHWJfT3Zxgndz3w==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      asn1js: ^4.0.0

  '@peculiar/asn1-x509-attr@3.3.1':
    resolution: {integrity: sha512-iTC6WiRM+IcnpivdjPAJI83qLp4b+rdwAHJC6jyzgl34Pc/3+ru4oWc9x8WN4/uoRXiKnJAnhFOqKzKMcC7JMQ==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-x509-post-quantum@3.3.1':
    resolution: {integrity: sha512-G9SIesideWh27N3tqVw4YnMwxj+m3/ZAsF7rXQBeCAw+bc3NrYI1SSvQPlKjsA0VH895E5PZm0H8sS6dS9XgRw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1

  '@peculiar/asn1-x509@3.3.1':
    resolution: {integrity: sha512-Qgs21XRbBN3zAfpkh8bznzL/9oodapkL+ve4WXnUSYT5Zz9DIDeQBGaqA8gVvd7cKj77/vObKblqsuyxHpNInA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.3.1
      asn1js: ^4.0.0

  '@peculiar/utils@4.2.0':
    resolution: {integrity: sha512-lOZ2eXlCrB1fnceaspfy+gSOj2A/zXAZdzhvdnCx+fvbzZ/OA89wD0Mwqr4jViA83K0wAld9cCYDr0qI7EgVaA==}
    engines: {node: ^20.19.0 || >=22.12.0}

  '@peculiar/x509@3.2.0':
    resolution: {integrity: sha512-DuIZPS5QvFfkJ5zcgfymMUuAOobue63hDkcNYJnvd6vUtplpwDSCiS2s8f1s31jQK+g9VIRhiCy4hv3kDoj5+g==}
    engines: {node: ^20.19.0 || >=22.12.0}
    peerDependencies:
      '@peculiar/asn1-schema': ^3.0.0

  '@pinojs/redact@0.4.0':
    resolution: {integrity: sha512-k2ENnmBugE/rzQfEcdWHcCY+/FM3VLzH9cYEsbdsoqrvzAKRhUZeRNhAZvB8OitQJ1TBed3yqWtdjzS6wJKBwg==}

  '@protobufjs/aspromise@1.1.2':
    resolution: {integrity: sha512-j+gKExEuLmKwvz3OgROXtrJ2UG2x8Ch2YZUxahh+s1F2HZ+wAceUNLkvy6zKCPVRkU++ZWQrdxsUeQXmcg4uoQ==}

  '@protobufjs/base64@1.1.2':
    resolution: {integrity: sha512-AZkcAA5vnN/v4PDqKyMR5lx7hZttPDgClv83E//FMNhR2TMcLUhfRUBHCmSl0oi9zMgDDqRUJkSxO3wm85+XLg==}

  '@protobufjs/codegen@2.0.5':
    resolution: {integrity: sha512-zgXFLzW3Ap33e6d0Wlj4MGIm6Ce8O89n/apUaGNB/jx+hw+ruWEp7EwGUshdLKVRCxZW12fp9r40E1mQrf/34g==}

  '@protobufjs/eventemitter@1.1.1':
    resolution: {integrity: sha512-vW1GmwMZNnL+gMRaovlh9yZX74kc+TTU3FObkkurpMaRtBfLP3ldjS9KQWlwZgraRE0+dheEEoAxdzcJQ8eXZg==}

  '@protobufjs/fetch@1.1.1':
    resolution: {integrity: sha512-GpptLrs57adMSuHi3VNj0mAF8dwh36LMaYF6XyJ6JMWlVsc+t42tm1HSEDmOs3A8fC9yyeisgLhsTVQokOZ0zw==}

  '@protobufjs/float@1.0.2':
    resolution: {integrity: sha512-Ddb+kVXlXst9d+R9PfTIxh1EdNkgoRe5tOX6t01f1lYWOvJnSPDBlG241QLzcyPdoNTsblLUdujGSE4RzrTZGQ==}

  '@protobufjs/path@1.1.2':
    resolution: {integrity: sha512-6JOcJ5Tm08dOHAbdR3GrvP+yUUfkjG5ePsHYczMFLq3ZmMkAD98cDgcT2iA1lJ9NVwFd4tH/iSSoe44YWkltEA==}

  '@protobufjs/pool@1.1.0':
    resolution: {integrity: sha512-0kELaGSIDBKvcgS4zkjz1PeddatrjYcmMWOlAuAPwAeccUrPHdUqo/J6LiymHHEiJT5NrF1UVwxY14f+fy4WQw==}

  '@protobufjs/utf8@1.1.2':
    resolution: {integrity: sha512-b1UQwcEZ4yCnMCD8DAL1VlbvBJE9/IX4FTIp7BG1xYpf29SLazLSrqUkj4w7Y5y7cCVP6E5tcqqcI0xemPkHug==}

  '@rolldown/binding-android-arm-eabi@1.6.0':
    resolution: {integrity: sha512-YMjMgmqf/nk+tzo2uKPmggduG4Ep9PU55Q9neFpo1b22ptLEl0+Ojww4pPh9uFaI7En7ylfX/RUh9WU6RBGq6w==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm]
    os: [android]

  '@rolldown/binding-android-arm64@1.6.0':
    resolution: {integrity: sha512-Arp/Q73KCgnKzor/mYxJe7+Ev3d6aO+hdkK18DdILNRANJ+13MuE5GW6b1msPa56Glselr+WIIMIgvWswbGuMg==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [android]

  '@rolldown/binding-darwin-arm64@1.6.0':
    resolution: {integrity: sha512-kUcrlr6013TFzjkM4tcZfPFRERTn2RsGgrOjdxCCPrp1Qnx1DXN3fwAQDAtfO7i2KzpzcnVc90YSeI3/8KHGhQ==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [darwin]

  '@rolldown/binding-darwin-x64@1.6.0':
    resolution: {integrity: sha512-3yNPT2FTwiEBdkevHdXKtP8a0Q6voIUrSQFPEoljKSPJYEUZybGKkWM1sOxbkpC7MxGKEfx7QjIZN0Fjd1KQWA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [darwin]

  '@rolldown/binding-freebsd-x64@1.6.0':
    resolution: {integrity: sha512-76kz89+iJAc5BsCB9/l1+uD0/OcTAEs2sfYD5chqZzYI8Ndpt8omRYrh5PkXfx7ZGtdLj/0QAPOSvMEKiTnVYA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [freebsd]

  '@rolldown/binding-linux-arm-gnueabihf@1.6.0':
    resolution: {integrity: sha512-8cKhSRoBx+lZlsSC2wLmxFYRZTdhFL9i2nbmX7X87yV3q0684LJuV/BGLXfegeLq5UDY4I4aaEiMkx3hRaZhlw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm]
    os: [linux]

  '@rolldown/binding-linux-arm64-gnu@1.6.0':
    resolution: {integrity: sha512-UqQU5+Sb1Pz69Owl0aOWPFy0d1n3HAKM5aVATw2nH3IpoZkfMi96p5vJRtjJxEPfPRaA3v5Kdku1ExbeM7lG0A==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [linux]
    libc: [glibc]

  '@rolldown/binding-linux-arm64-musl@1.6.0':
    resolution: {integrity: sha512-i1FzHA/zY03Ri01exOVOjfDEGn2agbJFWcVjUdr13dGHfoLk6L4O/sN/3eyBBhtFJkPamKYols5Z2fIFk7GonA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [linux]
    libc: [musl]

  '@rolldown/binding-linux-ppc64-gnu@1.6.0':
    resolution: {integrity: sha512-2Yj9aJhXZUXjg832eLgdqx1MFqsLWLC0285bJOPDk8xywNaDMqUo+hDhglwDA0/sj25U0RzB7wGZBxbHGWKxug==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [ppc64]
    os: [linux]
    libc: [glibc]

  '@rolldown/binding-linux-s390x-gnu@1.6.0':
    resolution: {integrity: sha512-t3ULUwmiMOnCY/g7FlqGJMbjiNZ0L0JcwD9LKQfo+UOVgC2EYStbptS7E0CkyquNAv1RuVISfLgjkLyNo9KIlw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [s390x]
    os: [linux]
    libc: [glibc]

  '@rolldown/binding-linux-x64-gnu@1.6.0':
    resolution: {integrity: sha512-Y9Re7e4aVfA/lfgVMbbMb9+D2d4kZzqnIz1EpfM38anIuz2fE1TkJt+143oXY7qvOk+lyVBxljBXWaWRdUZlCg==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [linux]
    libc: [glibc]

  '@rolldown/binding-linux-x64-musl@1.6.0':
    resolution: {integrity: sha512-OxehJv+vK1JmD950aDJ60SdunzRWgXs3CEu0L7TSObEN9KLfK6ivszN2t7U+Yyd5oFK7ltkkfd3IAdio5triJw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [linux]
    libc: [musl]

  '@rolldown/binding-openharmony-arm64@1.6.0':
    resolution: {integrity: sha512-RaxEZO6i52uiwpySyPtHtt+5piyxCGuK+3wKiR79rYpEa8S0/4ckQ4589m8yhRZuRWuZo8JsmfhT/LDF8GbLCA==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [openharmony]

  '@rolldown/binding-wasm32-wasi@1.6.0':
    resolution: {integrity: sha512-YNbCfRtylAMEQkflmrQoUXmkmJ1lURu/Fm7SWHw3Pb3ZRhnFiOc4Ma+57/qHGF2tiQfOW/3J7gUk6xHpzw1Maw==}
    engines: {node: ^20.19.0 || ^22.13.0 || >=23.5.0}
    cpu: [wasm32]

  '@rolldown/binding-win32-arm64-msvc@1.6.0':
    resolution: {integrity: sha512-8sFFBSzh/1HOH31mK2lvjVKsWB/nWS8SpxV/WmaJEsvhr2xQ4umPknatY2vDVPlq/L8om65dGZyRDlnz5gwD1Q==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [arm64]
    os: [win32]

  '@rolldown/binding-win32-x64-msvc@1.6.0':
    resolution: {integrity: sha512-LQWydeQypYkdXkFeOVqhzvqajAsiVGaUdwOSa4lojwYv17SNCpelIPhLeTiZt3suqe8SEk1toilbAw77g3pRAw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    cpu: [x64]
    os: [win32]

  '@rolldown/pluginutils@1.1.2':
    resolution: {integrity: sha512-9r1cDtD0TxNBF9lVoW3Xj29xy+K+6581w4SN++wpqCDp+PG7i6hL1iU6H3pxy0ULkApALahn4s8uvN/AsKAIWA==}

  '@standard-schema/spec@1.1.0':
    resolution: {integrity: sha512-l2aFy5jALhniG5HgqrD6jXLi/rUWrKvqN/qJx6yoJsgKhblVd+iqqU4RCXavm/jPityDo5TCvKMnpjKnOriy0w==}

  '@testcontainers/k3s@12.2.4':
    resolution: {integrity: sha512-cU5+8ABKMts6Im8SkBCMfeoRmodsJEOCqoelakdaTWhJbyjvU4uTM52WXXY32UgmUQX2VmXGSDCOKOitos6mtg==}

  '@tybys/wasm-util@0.10.5':
    resolution: {integrity: sha512-dOGOPxlaNV+G046mZzN+9C0dAcQZeSKcXiVaM0TYy/LM4ttTmgSBDxYfovcYI8Em3+eAbiAYpvWLOv8+ZVRJKA==}

  '@types/chai@5.2.3':
    resolution: {integrity: sha512-Mw558oeA9fFbv65/y4mHtXDs9bPnFMZAL/jxdPFUpOHHIXX91mcgEHbS5Lahr+pwZFR8A7GQleRWeI6cGFC2UA==}

  '@types/columnify@1.5.4':
    resolution: {integrity: sha512-YPEVzmy3kJupUee1ueLuvGspy6U2JHcxt6rYvRsSCEgVC54+KdBFjQ6NG/0koZk69e1bfXwSusgChwdFhvEXMw==}

  '@types/deep-eql@4.0.2':
    resolution: {integrity: sha512-c9h9dVVMigMPc4bwTvC5dxqtqJZwQPePsWjPlpSOnojbor6pGqdk541lfA7AqFQr5pB1BRdq0juY9db81BwyFw==}

  '@types/docker-modem@3.0.6':
    resolution: {integrity: sha512-yKpAGEuKRSS8wwx0joknWxsmLha78wNMe9R2S3UNsVOkZded8UqOrV8KoeDXoXsjndxwyF3eIhyClGbO1SEhEg==}

  '@types/dockerode@4.0.2':
    resolution: {integrity: sha512-hA4myZ0XzwHG/p/eCLElYsQS3y1XZfvi6AfLFKVp1SNpPkO6J3xLatacAFVkReTxXRoIa3eHJmhJi9w6I3+zNA==}

  '@types/estree@1.0.11':
    resolution: {integrity: sha512-YBdNe5JcjYR0sPhJW1QIeRCmI11YhYvaRuGCs9+WCeTTb+Yhb2BE2XMe5/wAqF10FK5g3+q1PDhQABfT7aX0gg==}

  '@types/js-yaml@4.0.9':
    resolution: {integrity: sha512-k4MGaQl5TGo/iipqb2UDG2UwjXziSWkh0uysQelTlJpX1qGlpUZYm8PnO4DxG1qBomtJUdYJ6qR6xdIah10JLg==}

  '@types/json-schema@7.0.15':
    resolution: {integrity: sha512-5+fP8P8MFNC+AyZCDxrB2pkZFPGzqQWUzpSeuuVLvm8VMcorNYavBqoFcxK8bQz4Qsbn4oUEEem4wDLfcysGHA==}

  '@types/node@18.19.130':
    resolution: {integrity: sha512-GRaXQx6jGfL8sKfaIDD6OupbIHBr9jv7Jnaml9tB7l4v068PAOXqfcujMMo5PhbIs6ggR1XODELqahT2R8v0fg==}

  '@types/node@26.6.13':
    resolution: {integrity: sha512-l6qJyZuwPMJlW/5niZzhnH9UW83NRSWXuEz3XsYuIzFVxIHuH0jiAS3MYjqazAndNeIQ8dcynx1RR413UOgn8A==}

  '@types/semver@7.8.0':
    resolution: {integrity: sha512-1mAINjtQCXXeLkJ9ehXkwOcBpqtLxiVtKhpUf83DdRNdQKV0iXZpaHYqRr7nj+wvxuJzoAmAwXI+sCNMv1CzLQ==}

  '@types/split2@4.2.3':
    resolution: {integrity: sha512-59OXIlfUsi2k++H6CHgUQKEb2HKRokUA39HY1i1dS8/AIcqVjtAAFdf8u+HxTWK/4FUHMJQlKSZ4I6irCBJ1Zw==}

  '@types/ssh2@1.15.6':
    resolution: {integrity: sha512-oGdxhBqcRTwSTKFm+9EiKzkNVYRLEFkcW44lhguvBalGJbWfGnDt/ezwSUZc+SF9m9bMc3VyklNAtp7zICjS5w==}

  '@types/stream-buffers@3.0.8':
    resolution: {integrity: sha512-J+7VaHKNvlNPJPEJXX/fKa9DZtR/xPMwuIbe+yNOwp1YB+ApUOBv2aUpEoBJEi8nJgbgs1x8e73ttg0r1rSUdw==}

  '@types/which@3.0.5':
    resolution: {integrity: sha512-0XNhxZVvA5qKrcZdhbnITGC1lLML2UWsZKu1inFl0eUTcfELLb6KP5boNuUIMjZGydoBdAcq6S6cPjBouNPrzA==}

  '@typescript/typescript-aix-ppc64@7.1.2':
    resolution: {integrity: sha512-YsNgZa+GznqU44qLeZgixR7cwSCJO9WHuI0bf7CtPV8Z1knfzy5kIU/I+P5b4BLtNNLyz6OAbDHLzCFN+jJLpg==}
    engines: {node: '>=16.20.0'}
    cpu: [ppc64]
    os: [aix]

  '@typescript/typescript-android-arm64@7.1.2':
    resolution: {integrity: sha512-n2PyVOnlJtU4vqVxi2U3DknIcKjuGwGgXBiOjo3UOmF2isK3a14iZGTeNBjUZSGcmaU2t8OBuEXOtq3oPv5Iqw==}
    engines: {node: '>=16.20.0'}
    cpu: [arm64]
    os: [android]

  '@typescript/typescript-darwin-arm64@7.1.2':
    resolution: {integrity: sha512-ROVgh8dtipoZEPF/9iT0KXjmSYYqEvJkE0lZ04hCOXuJM7aaZk/cqorkjTTxTg5flNNmgTkinIMKLso7xsqQAA==}
    engines: {node: '>=16.20.0'}
    cpu: [arm64]
    os: [darwin]

  '@typescript/typescript-darwin-x64@7.1.2':
    resolution: {integrity: sha512-M6lYqP/RRk/R7qhC1/1w529Ta9j+xPmPC07VVqJffPRDcSeV6gapFu3z6kpjv8pt5D3ukjjonG7OZ+6laa4A9Q==}
    engines: {node: '>=16.20.0'}
    cpu: [x64]
    os: [darwin]

  '@typescript/typescript-freebsd-arm64@7.1.2':
    resolution: {integrity: sha512-HwXqnoIqGZw5Tqkg6rErOfs2LSsvQDJ1+QwoPVVVlS5UI9mUIc0/h+yAO6guvSn4gg9RqfcvxP2kcIIV4CxGGw==}
    engines: {node: '>=16.20.0'}
    cpu: [arm64]
    os: [freebsd]

  '@typescript/typescript-freebsd-x64@7.1.2':
    resolution: {integrity: sha512-rrb0b6dPAgqvLCu6/dz7+urwmnikpWlbo7f75GjZTL1yZzM0KTiDH3o+2uKorWW0U2+EoUHnzDxMKKWOFXB/0A==}
    engines: {node: '>=16.20.0'}
    cpu: [x64]
    os: [freebsd]

  '@typescript/typescript-linux-arm64@7.1.2':
    resolution: {integrity: sha512-zq0kYEeJC23DfgGqh8muxOJEAhNxbWpsHpjz1iSex7sO7mX5tGZsLPmIGQO7IkJPQYNLxSQRX4FHpvH094uT1w==}
    engines: {node: '>=16.20.0'}
    cpu: [arm64]
    os: [linux]

  '@typescript/typescript-linux-arm@7.1.2':
    resolution: {integrity: sha512-FyanH4+/SarhqHEKDgTEObfKxoIWAlyMCwU37gAoZY9S3Fz6IOttqXQzL4QWac2hGZglbLw8RWyNiDcU9gGO0Q==}
    engines: {node: '>=16.20.0'}
    cpu: [arm]
    os: [linux]

  '@typescript/typescript-linux-loong64@7.1.2':
    resolution: {integrity: sha512-0KSGwfqibTsLMvWZ7Y7jqZNeGYLpi8ckcbW9Ucm9/nuyIrbo305TcQcpDw0Cr+Mq5+LNnCLyYBjAsqtOb9q13w==}
    engines: {node: '>=16.20.0'}
    cpu: [loong64]
    os: [linux]

  '@typescript/typescript-linux-mips64el@7.1.2':
    resolution: {integrity: sha512-XOOBsphHfdsTli6N7YE7NjkEVimdEABnlM1uebgI7nkmPJfJNjWcx9+y90UnKL/vY6w84XriVtClZySTb4VUTQ==}
    engines: {node: '>=16.20.0'}
    cpu: [mips64el]
    os: [linux]

  '@typescript/typescript-linux-ppc64@7.1.2':
    resolution: {integrity: sha512-39qp4v0NxL4XMmTpFks6IMSgsDmJnXKXCF7X/QQav3saRdETDIqd2CVN+z3zr/h9xywlwSt3/d+Wf7lmcn3Yow==}
    engines: {node: '>=16.20.0'}
    cpu: [ppc64]
    os: [linux]

  '@typescript/typescript-linux-riscv64@7.1.2':
    resolution: {integrity: sha512-DLoZiLLG20x0PijSJ6dNzxrrzyTNRSzxg5tJQitP1kUp7noNuaZgVR2LGBnv0/wZQzvTNJZZ1JY5Accsu5GLXQ==}
    engines: {node: '>=16.20.0'}
    cpu: [riscv64]
    os: [linux]

  '@typescript/typescript-linux-s390x@7.1.2':
    resolution: {integrity: sha512-QM2qw0r6ipAknjGP+MAudLz8A6AWOy+Omy0MI7sFGRfP4XqcHOStZLS4IQa24wyfB6IilEo0jBnEcBpmIcRwyQ==}
    engines: {node: '>=16.20.0'}
    cpu: [s390x]
    os: [linux]

  '@typescript/typescript-linux-x64@7.1.2':
    resolution: {integrity: sha512-LSv/JtN5OWFCbptROBUlqgGaYF1f7oF8jDCvrZiGIUQJZZEfCWI6QPVzV3L/o8at0PavPSzrjVhfUPdpJvg0cg==}
    engines: {node: '>=16.20.0'}
    cpu: [x64]
    os: [linux]

  '@typescript/typescript-netbsd-arm64@7.1.2':
    resolution: {integrity: sha512-SIdelBM3Ez7gnKRKX7E+G3amRZxOfFOXNBG1+ctQ2o1WwXu1xv9vFUJZMNtEphmAA+X/kn1qMICra3Ere6xnBw==}
    engines: {node: '>=16.20.0'}
    cpu: [arm64]
    os: [netbsd]

  '@typescript/typescript-netbsd-x64@7.1.2':
    resolution: {integrity: sha512-2ARc0RcV2C4ZMk5IGY2F7CwxQG109haDqKhW/ipjcqwcpirBA6Hsco80Fd1BEmEsEZZxRCNRsOTYDmry4hmvjg==}
    engines: {node: '>=16.20.0'}
    cpu: [x64]
    os: [netbsd]

  '@typescript/typescript-openbsd-arm64@7.1.2':
    resolution: {integrity: sha512-7jGJg4ONS55EDZ1XM9NjAh8KMzs12d8Z5D9fNmXZCENUV9w9DsbTi6+tuJkZz+duv/2qwG4DN/uAjl/Hjld/mw==}
    engines: {node: '>=16.20.0'}
    cpu: [arm64]
    os: [openbsd]

  '@typescript/typescript-openbsd-x64@7.1.2':
    resolution: {integrity: sha512-9eVxgWWbFYKitj1QdWooGuGtkRi9/G0voRkavzDSofnCeKk66fGTRnpl77JoeQvrQURQu2NdbE6W+1giO6Mpnw==}
    engines: {node: '>=16.20.0'}
    cpu: [x64]
    os: [openbsd]

  '@typescript/typescript-sunos-x64@7.1.2':
    resolution: {integrity: sha512-o38jupUDH8Q+JE1i8CKZU4Qo54LTmpwXec0zajQ9L/hxSR/C/9NRYWa1oTM5KOBIAiPKThx5zCWNs0UNEfIeLg==}
    engines: {node: '>=16.20.0'}
    cpu: [x64]
    os: [sunos]

  '@typescript/typescript-win32-arm64@7.1.2':
    resolution: {integrity: sha512-rX04yghyJ/j+MHeTZ4tF+UEGxJd5ou3vN8/MhEP1HyiGwxDx+di6AWv7jfQppBW5L31d9eIraIgkI64SDwYiFA==}
    engines: {node: '>=16.20.0'}
    cpu: [arm64]
    os: [win32]

  '@typescript/typescript-win32-x64@7.1.2':
    resolution: {integrity: sha512-SNVdGaIOq1Ju3DwgbFp6ZgO3mLjR2Glav8VZkTVcfl3yrVVnU5XXKHLHzSNuuQzh/eB72A/+ekqeJ3vr8ofvgQ==}
    engines: {node: '>=16.20.0'}
    cpu: [x64]
    os: [win32]

  '@vitest/mocker@5.1.2':
    resolution: {integrity: sha512-UGc97wUIy0Ji2+9GxzHEJiOhiwkaukgE7VYcUNnjpX3sWnwQ8XogmNXX4WyOukxYgKb8Nh2XFa7KId0ZjpmVhQ==}
    peerDependencies:
      msw: ^2.4.9 || ^3.0.0
      vite: ^6.0.0 || ^7.0.0 || ^8.0.0
    peerDependenciesMeta:
      msw:
        optional: true
      vite:
        optional: true

  '@vitest/spy@5.1.2':
    resolution: {integrity: sha512-PQl0/3+p9GaY71+MHywN6oyHfLhVDD5kcbm7oNRldA2F0ExMU3S8RQdnpteJ9gFAdK5P6KCgE6LqCpUgy57KzA==}

  agent-base@9.0.2:
    resolution: {integrity: sha512-v1c2AyHoV07htAdRvjOCb8txRYlt2ZkNZvz9sDe60VfpAhAE4A1suJ6AQvhDZm7iqcLaBy/y3EFLJErdq64rHQ==}
    engines: {node: '>= 20'}

  ansi-regex@5.0.1:
    resolution: {integrity: sha512-quJQXlTSUGL2LH9SUXo8VwsY4soanhgo6LNSm84E1LBcE8s3O0wpdiRzyR9z/ZZJMlMWv37qOOb9pdJlMUEKFQ==}
    engines: {node: '>=8'}

  ansi-styles@4.3.0:
    resolution: {integrity: sha512-zbB9rCJAT1rbjiVDb2hqKFHNYLxgtk8NURxZ3IZwD3F6NtxbXZQCnnSi1Lkx+IDohdPlFp222wVALIheZJQSEg==}
    engines: {node: '>=8'}

  argparse@2.0.1:
    resolution: {integrity: sha512-8+9WqebbFzpX9OR+Wa6O29asIogeRMzcGtAINdpMHHyAg10f05aSFVBbcEqGf/PXw1EjAZ+q2/bEBg3DvurK3Q==}

  argparse@3.0.5:
    resolution: {integrity: sha512-U1dXhyJkpza1NJXMyVfCTWtELao3TFxb8BW060AdsHFNCOtfRxPCCB9vQTthvAJJv7WdSX1wFBc6r4/y/zeiyw==}

  asn1@0.2.6:
    resolution: {integrity: sha512-ix/FxPn0MDjeyJ7i/yoHGFt/EX6LyNbxSEhPPXODPL+KB0VPk86UYfL0lMdy+KCnv+fmvIzySwaK5COwqVbWTQ==}

  asn1js@4.1.0:
    resolution: {integrity: sha512-kcL7adqQpfp+n+18Hh43X5bmN97JSULs26OpJSycfQA6pWXxxPUgMZc+SqfmB3im32zno+u2qxCd7fTJxVai+A==}
    engines: {node: ^20.19.0 || >=22.12.0}

  assertion-error@2.0.1:
    resolution: {integrity: sha512-Izi8RQcffqCeNVgFigKli1ssklIbpHnCYc6AknXGYoB6grJqyeby7jv12JUQgmTAnIDnbck1uxksT4dzN3PWBA==}
    engines: {node: '>=12'}

  async-function@1.0.0:
    resolution: {integrity: sha512-hsU18Ae8CDTR6Kgu9DYf0EbCr/a5iGL0rytQDobUcdpYOKokk8LEjVphnXkDkgpi0wYVsqrXuP0bZxJaTqdgoA==}
    engines: {node: '>= 0.4'}

  async-generator-function@1.0.0:
    resolution: {integrity: sha512-+NAXNqgCrB95ya4Sr66i1CL2hqLVckAk7xwRYWdcm39/ELQ6YNn1aw5r0bdQtqNZgQpEWzc5yc/igXc7aL5SLA==}
    engines: {node: '>= 0.4'}

  async-lock@1.6.0:
    resolution: {integrity: sha512-vaPbxYmIr1bWDntkx8Zxc3PZl86+lfwtkHCZmRL5S6Lmcfu7JIqIKcOynDhhWYkshnUgVqkNc9a57qOIhGdrEQ==}

  asynckit@0.4.0:
    resolution: {integrity: sha512-Oei9OH4tRh0YqU3GxhX79dM/mwVgvbZJaSNaRk+bshkj0S5cfHcgYakreBjrHwatXKbz+IoIdYLxrKim2MjW0Q==}

  atomic-sleep@1.0.0:
    resolution: {integrity: sha512-kNOjDqAh7px0XWNI+4QbzoiR/nTkHAWNud2uvnJquD1/x5a7EQZMJT0AczqK0Qn67oY/TTQ1LbUKajZpp3I9tQ==}
    engines: {node: '>=8.0.0'}

  b4a@1.9.2:
    resolution: {integrity: sha512-Qn80r6D0TYJR9GOFl+SN04mjjUEcpZ5Nq9K+ujWleqg+HG/IvLlxJAJsPLbi2nKoESyXBcRnjkhy9a2SkpGk2A==}
    peerDependencies:
      react-native-b4a: '*'
    peerDependenciesMeta:
      react-native-b4a:
        optional: true

  bare-buffer@3.7.5:
    resolution: {integrity: sha512-daGXjeWy8D9Uhe4L4yt0EyWfm6Zd3Y2DUXxOuPYK4helEy0jTDE5ELuOKDfEHR7IQYRmoxH/PwRzp4pS0lC5qg==}
    engines: {bare: '>=1.20.0'}

  bare-events@2.10.4:
    resolution: {integrity: sha512-ArRN8mttmIAHq0/cwwQY77BrcAQSA2NIh6RZTAN6PF7yw/BTzTkoZmZHorTAVdHO7mcVDWX+3Yinp9+7qJ1C9Q==}
    peerDependencies:
      bare-abort-controller: '*'
    peerDependenciesMeta:
      bare-abort-controller:
        optional: true

  bare-fs@4.11.0:
    resolution: {integrity: sha512-EWfzCr/3OujU9XohuMCxwYmW6Xs/bwFwHQ+jWDDI8i1k+WHtG5M46nFyr9jNO4FIJi5YsV5vOFeNKMTJWA5E8Q==}
    engines: {bare: '>=1.28.0'}
    peerDependencies:
      bare-buffer: '*'
    peerDependenciesMeta:
      bare-buffer:
        optional: true

  bare-path@3.1.3:
    resolution: {integrity: sha512-8r+FVU/o4zcFmpCDqbqAYhHHbtXPP+cyZKo7DRGRWc7OLlNs4TMaSQEpXL/sIdzyEG0M7RHw4B7xYMGrTc+qrg==}

  bare-stream@2.13.5:
    resolution: {integrity: sha512-4g3JkMVUSXGdmWZrEtd41zp5ovce9hxTmvq9pX8UgwOQpy1CSRM83MUtWLeB6Y2AzPQE8nR1hLLurkFBcG18HQ==}
    peerDependencies:
      bare-abort-controller: '*'
      bare-buffer: '*'
      bare-events: '*'
    peerDependenciesMeta:
      bare-abort-controller:
        optional: true
      bare-buffer:
        optional: true
      bare-events:
        optional: true

  bare-url@2.7.0:
    resolution: {integrity: sha512-48b3W9LRAceBrmsMr5IbSyC1MedLDfhOUOmpnBhCBNCPskfFf+2Ruo0uGn17BxfLTjBavg4bfAOZKRXWRAF1gg==}

  base64-js@1.5.1:
    resolution: {integrity: sha512-AKpaYlHn8t4SVbOHCy+b5+KKgvR4vrsD8vbvrbiQJps7fKDTkjkDry6ji0rUJjC0kzbNePLwzxq8iypo41qeWA==}

  bcrypt-pbkdf@1.0.2:
    resolution: {integrity: sha512-qeFIXtP4MSoi6NLqO12WfqARWWuCKi2Rn/9hJLEmtB5yTNr9DqFWkJRCf2qShWzPeAMRnOgCrq0sg/KLv5ES9w==}

  bintrees@1.0.2:
    resolution: {integrity: sha512-VOMgTMwjAaUG580SXn3LacVgjurrbMme7ZZNYGSSV7mmtY6QQRh0Eg3pwIcntQ77DErK1L0NxkbetjcoXzVwKw==}

  bl@4.1.0:
    resolution: {integrity: sha512-1W07cM9gS6DcLperZfFSj+bWLtaPGSOHWhPiGzXmvVJbRLdG82sH/Kn8EtW1VqWVA54AKf2h5k5BbnIbwF3h6w==}

  buffer@5.7.1:
    resolution: {integrity: sha512-EHcyIPBQ4BSGlvjB16k5KgAJ27CIsHY/2JBmCRReo48y9rQ3MaUzWX3KVlBa4U7MyX02HdVj0K7C3WaB3ju7FQ==}

  buildcheck@0.0.7:
    resolution: {integrity: sha512-lHblz4ahamxpTmnsk+MNTRWsjYKv965MwOrSJyeD588rR3Jcu7swE+0wN5F+PbL5cjgu/9ObkhfzEPuofEMwLA==}
    engines: {node: '>=10.0.0'}

  byline@5.0.0:
    resolution: {integrity: sha512-s6webAy+R4SR8XVuJWt2V2rGvhnrhxN+9S15GNuTK3wKPOXFF6RNc+8ug2XhH+2s4f+uudG4kUVYmYOQWL2g0Q==}
    engines: {node: '>=0.10.0'}

  call-bind-apply-helpers@1.0.2:
    resolution: {integrity: sha512-Sp1ablJ0ivDkSzjcaJdxEunN5/XvksFJ2sMBFfq6x0ryhQV/2b/KwFe21cMpmHtPOSij8K99/wSfoEuTObmuMQ==}
    engines: {node: '>= 0.4'}

  chai@6.3.0:
    resolution: {integrity: sha512-XWAtwJ6OHO+tj0EKCs0Y2UamnyOxseZWltU4x2U2wh8g4AigdjwvtUjvLP2tqkA/avxHEtzxNaqGq/YGNwckKg==}
    engines: {node: '>=18'}

  chownr@1.1.4:
    resolution: {integrity: sha512-jJ0bqzaylmJtVnNgzTeSOs8DPavpbYgEr/b0YL8/2GO3xJEhInFmhKMUnEJQjZumK7KXGFhUy89PrsJWlakBVg==}

  cliui@8.0.1:
    resolution: {integrity: sha512-BSeNnyus75C4//NQ9gQt1/csTXyo/8Sb+afLAkzAptFuMsod9HFokGNudZpi/oQV73hnVK+sR+5PVRMd+Dr7YQ==}
    engines: {node: '>=12'}

  clone@1.0.4:
    resolution: {integrity: sha512-JQHZ2QMW6l3aH/j6xCqQThY/9OH4D/9ls34cgkUBiEeocRTU04tHfKPBsUK1PqZCUQM7GiA0IIXJSuXHI64Kbg==}
    engines: {node: '>=0.8'}

  color-convert@2.0.1:
    resolution: {integrity: sha512-RRECPsj7iu/xb5oKYcsFHSppFNnsj/52OVTRKb4zP5onXwVF3zVmmToNcOfGC+CRDpfK/U584fMg38ZHCaElKQ==}
    engines: {node: '>=7.0.0'}

  color-name@1.1.4:
    resolution: {integrity: sha512-dOy+3AuW3a2wNbZHIuMZpTcgjGuLU/uBL/ubcZF9OXbDo8ff4O8yVp5Bf0efS8uEoYo5q4Fx7dY9OgQGXgAsQA==}

  columnify@1.6.0:
    resolution: {integrity: sha512-lomjuFZKfM6MSAnV9aCZC9sc0qGbmZdfygNv+nCpqVkSKdCxCklLtd16O0EILGkImHw9ZpHkAnHaB+8Zxq5W6Q==}
    engines: {node: '>=8.0.0'}

  combined-stream@1.0.8:
    resolution: {integrity: sha512-FQN4MRfuJeHf7cBbBMJFXhKSDq+2kAArBlmRBvcvFE5BB1HZKXtSFASDhdlz9zOYwxh8lDdnvmMOe/+5cdoEdg==}
    engines: {node: '>= 0.8'}

  commander@15.1.0:
    resolution: {integrity: sha512-cgnQ88TRrWcC7pVq46RzJVRMktu3W2RcbnoidnfBsl1bmDCBwJS/udcIZpKoCrbAYYaCqsz1yZCVIgbIaU3ddQ==}
    engines: {node: '>=22.12.0'}

  cpu-features@0.0.10:
    resolution: {integrity: sha512-9IkYqtX3YHPCzoVg1Py+o9057a3i0fp7S530UWokCSaFVTc7CwXPRiOjRjBQQ18ZCNafx78YfnG+HALxtVmOGA==}
    engines: {node: '>=10.0.0'}

  debug@4.4.3:
    resolution: {integrity: sha512-RGwwWnwQvkVfavKVt22FGLw+xYSdzARwm0ru6DhTVA3umU5hZc28V3kO4stgYryrTlLpuvgI9GiijltAjNbcqA==}
    engines: {node: '>=6.0'}
    peerDependencies:
      supports-color: '*'
    peerDependenciesMeta:
      supports-color:
        optional: true

  deepmerge-ts@9.0.0:
    resolution: {integrity: sha512-7BQ3Z4lRn/RnUaMYFEr8o8kwpebOwNM/LApISRI8KQSlQ+ofj7oUh0jp4gYOC1sLI/Oy3b9vgAoJ4CeabWtpWQ==}
    engines: {node: '>=16.9.0'}

  defaults@1.0.4:
    resolution: {integrity: sha512-eFuaLoy/Rxalv2kr+lqMlUnrDWV+3j4pljOIJgLIhI058IQfWJ7vXhyEIHu+HtC738klGALYxOKDO0bQP3tg8A==}

  delayed-stream@1.0.0:
    resolution: {integrity: sha512-ZySD7Nf91aLB0RxL4KGrKHBXl7Eds1DAmEdcoVawXnLD7SDhpNgtuII2aAkg7a7QS41jxPSZ17p4VdGnMHk3MQ==}
    engines: {node: '>=0.4.0'}

  deno@2.9.11:
    resolution: {integrity: sha512-8f86bVfXh7Qb6n3CwDa7BWHBUMTQX5D8EEmz3DKpU1djm1XV7Zo2MLHhbBu3f2lye9cB1aPN82u2pz/aSpXe5w==}
    hasBin: true

  detect-libc@2.1.2:
    resolution: {integrity: sha512-Btj2BOOO83o3WyH59e8MgXsxEQVcarkUOpEYrubB0urwnN10yQ364rsiByU11nZlqWYZm05i/of7io4mzihBtQ==}
    engines: {node: '>=8'}

  docker-compose@1.5.0:
    resolution: {integrity: sha512-O+eD6c63+BJORUWddXA7uAlI6H1KLDPd/aS14k73nXYpFliM48C3xrrKB3sXsR1Fp/rHUZQe7+fJ+QA7+jepyw==}
    engines: {node: '>= 6.0.0'}

  docker-modem@5.0.7:
    resolution: {integrity: sha512-XJgGhoR/CLpqshm4d3L7rzH6t8NgDFUIIpztYlLHIApeJjMZKYJMz2zxPsYxnejq5h3ELYSw/RBsi3t5h7gNTA==}
    engines: {node: '>= 8.0'}

  dockerode@5.0.1:
    resolution: {integrity: sha512-avsq/xk4YPIrn0CgleX5bjT9Y8IT1p9PxrNQ++RBQ2WEyFfHCTDsT9kmyxz+H/axnjAwg8wJWEIuPGOUuNupiA==}
    engines: {node: '>= 14.17'}

  dunder-proto@1.0.1:
    resolution: {integrity: sha512-KIN/nDJBQRcXw0MLVhZE9iQHmG68qAVIBg9CqmUYjmQIhgij9U5MFvrqkUL5FbtyyzZuOeOt0zdeRe4UY7ct+A==}
    engines: {node: '>= 0.4'}

  emoji-regex@8.0.0:
    resolution: {integrity: sha512-MSjYzcWNOA0ewAHpz0MxpYFvwg6yjy1NG3xteoqz644VCo/RPgnr1/GGt+ic3iJTzQ8Eu3TdM14SawnVUmGE6A==}

  end-of-stream@1.4.5:
    resolution: {integrity: sha512-ooEGc6HP26xXq/N+GCGOT0JKCLDGrq2bQUZrQ7gyrJiZANJ/8YDTxTpQBXGMn+WbIQXNVpyWymm7KYVICQnyOg==}

  env-paths@5.0.0:
    resolution: {integrity: sha512-0R/+Z04qkvXUdZhYWpFJGN5QU6lZODOOrjky0ZPXoyf3k78xu1ZDkwQ83wjCIY6oJi+9BUdmYKJbtizLrlmq5Q==}
    engines: {node: '>=22'}

  es-define-property@1.0.3:
    resolution: {integrity: sha512-VfNM3YqmGziQatDE/xR8SnPdaDE7oZdX4qG3oWt+MjfKNfHo7GnDTtYopW2j0xFfYKeIbwSVN6zwVqDpgAbvTw==}
    engines: {node: '>= 0.4'}

  es-errors@1.3.0:
    resolution: {integrity: sha512-Zf5H2Kxt2xjTvbJvP2ZWLEICxA6j+hAmMzIlypy4xcBg1vKVnx89Wy0GbS+kf5cwCVFFzdCFh2XSCFNULS6csw==}
    engines: {node: '>= 0.4'}

  es-module-lexer@2.3.2:
    resolution: {integrity: sha512-poHGpORABojJJucnV9KbOavETW8lBVnphkW77ER5/BQ5Fz7oXSoCNek7IH3vR5nRjdsEz926ibFYX8KtLQmdyw==}

  es-object-atoms@1.1.2:
    resolution: {integrity: sha512-HWcBoN6NileqtSydK2FqHbS/LoDd2pqrnQHLyJzBj4kOp/ky2MWMN694xOfkK8/SnUsW2DH7EfyVlydKCsm1Zw==}
    engines: {node: '>= 0.4'}

  es-set-tostringtag@2.1.1:
    resolution: {integrity: sha512-cPi5ujnvMDSQwBkmpbH/y/KKYyhXG5Qca5eJPfeTnKGiemdPaJdAkXBB1DeCoyKOZFXaf0gda6ITFSLySgjlCg==}
    engines: {node: '>= 0.4'}

  esbuild@0.28.2:
    resolution: {integrity: sha512-HKVLS8dvII+xoKW9kmqxbRKrnWEXfJJr/FZhhJmiqIB0e053QNYFqOBouTMO/k5sID4MvCiUCvv8b9M4h32wIA==}
    engines: {node: '>=18'}
    hasBin: true

  escalade@3.2.0:
    resolution: {integrity: sha512-WUj2qlxaQtO4g6Pq5c29GTcWGDyd8itL8zTlipgECz3JesAiiOKotd8JU6otB3PACgG6xkJUyVhboMS+bje/jA==}
    engines: {node: '>=6'}

  estree-walker@3.0.3:
    resolution: {integrity: sha512-7RUKfXgSMMkzt6ZuXmqapOurLGPPfgj6l9uRZ7lRGolvk0y2yocc35LdcxKC5PQZdn2DMqioAQ2NoWcrTKmm6g==}

  events-universal@1.0.1:
    resolution: {integrity: sha512-LUd5euvbMLpwOF8m6ivPCbhQeSiYVNb8Vs0fQ8QjXo0JTkEHpz8pxdQf0gStltaPpw0Cca8b39KxvK9cfKRiAw==}

  expect-type@1.5.0:
    resolution: {integrity: sha512-GmhzB1GRLSX1h6PkvlSLZ5g9dSmoA45D/PVnMUSpRAq5v+SnU6ebUb5vZCSel+fzU8D6R2+LDpefqZCTDsvOmQ==}
    engines: {node: '>=12.0.0'}

  fast-check@5.0.1:
    resolution: {integrity: sha512-QhqzI5HwDBlYie0+RelgFvb/M8vadSaq23nAGsVU8KDYrVAog+2xMJ7OOLLhQEsCR4hjQ+UMSNMXaBBnKjZ7fA==}
    engines: {node: '>=22.12.0'}

  fast-fifo@1.3.2:
    resolution: {integrity: sha512-/d9sfos4yxzpwkDkuN7k2SqFKtYNmCTzgfEpz82x34IM9/zc8KGxQoXg1liNC/izpRM/MBdt44Nmx41ZWqk+FQ==}

  fast-json-patch@3.2.2:
    resolution: {integrity: sha512-zsR46ykHPJ+SWbg53XTTA7YxUudIWblKP4WL3ueKEJjcwoma3syLmXBgk9stAMCbqnCRajkrTRjDRA0w8vhRoA==}

  fastest-levenshtein@1.0.16:
    resolution: {integrity: sha512-eRnCtTTtGZFpQCwhJiUOuxPQWRXVKYDn0b2PeHfXL6/Zi53SLAzAHfVhVWK2AryC/WH05kGfxhFIPvTF0SXQzg==}
    engines: {node: '>= 4.9.1'}

  fd-package-json@2.0.0:
    resolution: {integrity: sha512-jKmm9YtsNXN789RS/0mSzOC1NUq9mkVd65vbSSVsKdjGvYXBuE4oWe2QOEoFeRmJg+lPuZxpmrfFclNhoRMneQ==}

  fdir@6.5.0:
    resolution: {integrity: sha512-tIbYtZbucOs0BRGqPJkshJUYdL+SDH7dVM8gjy+ERp3WAUjLEFJE+02kanyHtwjWOnwrKYBiwAmM0p4kLJAnXg==}
    engines: {node: '>=12.0.0'}
    peerDependencies:
      picomatch: ^3 || ^4
    peerDependenciesMeta:
      picomatch:
        optional: true

  form-data@4.0.7:
    resolution: {integrity: sha512-ih1mhUKO67ZUiadFzRnVmvt++G5h/Cvz2+NBUrxB9ll8z89J3sTnvxRWFXPNttCUE0+XYUnWm8zrBx2xJ89J5g==}
    engines: {node: '>= 6'}

  formatly@0.16.2:
    resolution: {integrity: sha512-poF6pXbu+AbfESddnMrxOdcJwWBO9f0r/u18JMwhn5wCMUcQyYpIssT+jWaYzcqDOGdLaHkJX2GtGWM3cVkfPA==}
    engines: {node: ^20.12.0 || >=22}
    hasBin: true

  fs-constants@1.0.0:
    resolution: {integrity: sha512-y6OAwoSIf7FyjMIv94u+b5rdheZEjzR63GTyZJm5qh4Bi+2YgwLCcI/fPFZkL5PSixOt6ZNKm+w+Hfp/Bciwow==}

  fsevents@2.3.3:
    resolution: {integrity: sha512-5xoDfX+fL7faATnagmWPpbFtwh/R77WmMMqqHGS65C3vvB0YHrgF+B1YmZ3441tMj5n63k0212XNoJwzlhffQw==}
    engines: {node: ^8.16.0 || ^10.6.0 || >=11.0.0}
    os: [darwin]

  function-bind@1.1.2:
    resolution: {integrity: sha512-7XHNxH7qX9xG5mIwxkhumTox/MIRNcOgDrxWsMt2pAr23WHp6MrRlN7FBSFpCpr+oVO0F744iUgR82nJMfG2SA==}

  generator-function@2.0.1:
    resolution: {integrity: sha512-SFdFmIJi+ybC0vjlHN0ZGVGHc3lgE0DxPAT0djjVg+kjOnSqclqmj0KQ7ykTOLP6YxoqOvuAODGdcHJn+43q3g==}
    engines: {node: '>= 0.4'}

  get-caller-file@2.0.5:
    resolution: {integrity: sha512-DyFP3BM/3YHTQOCUL/w0OZHR0lpKeGrxotcHWcqNEdnltqFwXVfhEBQ94eIo34AfQpo0rGki4cyIiftY06h2Fg==}
    engines: {node: 6.* || 8.* || >= 10.*}

  get-intrinsic@1.3.3:
    resolution: {integrity: sha512-CJpD684VmYXRGvgTQJJlyjbt8MmyDuyiSbSHq/crEtxLQnClsXL16yqZsnsnLAwIWa6TW2+pbG8hqaKTL0Tp2A==}
    engines: {node: '>= 0.4'}

  get-port@5.1.1:
    resolution: {integrity: sha512-g/Q1aTSDOxFpchXC4i8ZWvxA1lnPqx/JHqcpIw0/LX9T8x/GBbi6YnlN5nhaKIFkT8oFsscUKgDJYxfwfS6QsQ==}
    engines: {node: '>=8'}

  get-proto@1.0.1:
    resolution: {integrity: sha512-sTSfBjoXBp89JvIKIefqw7U2CCebsc74kiY6awiGogKtoSGbgjYE/G/+l9sF3MWFPNc9IcoOC4ODfKHfxFmp0g==}
    engines: {node: '>= 0.4'}

  get-tsconfig@4.14.8:
    resolution: {integrity: sha512-aqQA2jGYL4N1yJe7hVWK/XqClvOfnRf5xfUU/cvML3TSVv57LBHrpJmFjnH/6WjNYY8K94nwD51VdtpSmIAfLg==}

  globster@1.2.0:
    resolution: {integrity: sha512-KsQisw5BLwpxwb7hWlxL+Mos5oJXN+N7quK94mc2nKF7nl0CucpBRVQpPhkum1797yTuhN6sBhQToMJJgJLG6Q==}
    engines: {node: ^20.19.0 || >=22.12.0}

  gopd@1.2.0:
    resolution: {integrity: sha512-ZUKRh6/kUFoAiTAtTYPZJ3hw9wNxx+BIBOijnlG9PnrJsCcSjs1wyyD6vJpaYtgnzDrKYRSqf3OO6Rfa93xsRg==}
    engines: {node: '>= 0.4'}

  graceful-fs@4.2.12:
    resolution: {integrity: sha512-iuyGF2E4oafQfPsRrG2wtY2ILupMhvtdrhzrxB+0VcjsPpSPttpfYdjnGFGsTi5MaJFjI1jOKHPQ6UTbTj9TAw==}

  has-symbols@1.1.0:
    resolution: {integrity: sha512-1cDNdwJ2Jaohmb3sg4OmKaMBwuC48sYni5HUw2DvsC8LjGTLK9h+eb1X6RyuOHe4hT0ULCW68iomhjUoKUqlPQ==}
    engines: {node: '>= 0.4'}

  has-tostringtag@1.0.2:
    resolution: {integrity: sha512-NqADB8VjPFLM2V0VvHUewwwsw0ZWBaIdgo+ieHtK3hasLz4qeCRjYcqfB6AQrBggRKppKF8L52/VqdVsO47Dlw==}
    engines: {node: '>= 0.4'}

  hasown@2.0.4:
    resolution: {integrity: sha512-T2UbfbBEF32wiepXIsMlTW9+dDYC6wMh/t/vYA4tuOMKqWz/n3vr1NFSxQiyP+zk2mXsoMA/i/7qV6LKut1t1A==}
    engines: {node: '>= 0.4'}

  hono@5.0.10:
    resolution: {integrity: sha512-OH31GpzzgCwmOhDeKvGfl32/CSjhB9KfvDuBvw3uruuLIWWwPjlTCiiflUaKzp2ejLBwGfv5uyRE/ZtJSMVfRw==}
    engines: {node: '>=22.12.0'}

  hpagent@1.2.0:
    resolution: {integrity: sha512-A91dYTeIB6NoXG+PxTQpCCDDnfHsW9kc06Lvpu1TEe9gnd6ZFeiBoRO9JvzEv6xK7EX97/dUE8g/vBMTqTS3CA==}
    engines: {node: '>=14'}

  http-parser-js@0.5.11:
    resolution: {integrity: sha512-XtILGlRB9iXHEFDxxhMZwI7tbvsQqGjC3RUbD5cRXpPs3FfiJbBlPqwcei1LFA5GswqrZ777zPRMW+luHq11Fg==}

  ieee754@1.2.1:
    resolution: {integrity: sha512-dcyqhDvX1C46lXZcVqCpK+FtMRQVdIMN6/Df5js2zouUsqG7I6sFxitIC+7KYK29KdXOLHdu9zL4sFnoVQnqaA==}

  inherits@2.0.4:
    resolution: {integrity: sha512-k/vGaX4/Yla3WzyMCvTQOXYeIHvqOKtnqBduzTHpzpQZzAskKMhZ2K+EnBiSM9zGSoIFeMpXKxa4dYeZIQqewQ==}

  ip-address@10.7.9:
    resolution: {integrity: sha512-3t6pci5N4yhyJNIeJy+TKczOtn0acv2oajC08Qk709MF63Lqnj7lMiBoR01Hf3upyAxG8RjRz7A8XoP6Lhq94w==}
    engines: {node: '>= 12'}

  is-fullwidth-code-point@3.0.0:
    resolution: {integrity: sha512-zymm5+u+sCsSWyD9qNaejV3DFvhCKclKdizYaJUuHA83RLjb7nSuGnddCHGv0hk+KY7BMAlsWeK4Ueg6EV6XQg==}
    engines: {node: '>=8'}

  is-network-error@1.3.2:
    resolution: {integrity: sha512-PhBY86zaxNZUuWP6h13Vu5oFe0XY6/UlKzQnYFELzGVHygP3MxmvTfYSG7GN3aIab/iWudSMgjSnG9Dq+nHrgA==}
    engines: {node: '>=16'}

  is-safe-filename@0.1.1:
    resolution: {integrity: sha512-4SrR7AdnY11LHfDKTZY1u6Ga3RuxZdl3YKWWShO5iyuG5h8QS4GD2tOb04peBJ5I7pXbR+CGBNEhTcwK+FzN3g==}
    engines: {node: '>=20'}

  isexe@4.0.0:
    resolution: {integrity: sha512-FFUtZMpoZ8RqHS3XeXEmHWLA4thH+ZxCv2lOiPIn1Xc7CxrqhWzNSDzD+/chS/zbYezmiwWLdQC09JdQKmthOw==}
    engines: {node: '>=20'}

  isomorphic-ws@5.0.0:
    resolution: {integrity: sha512-muId7Zzn9ywDsyXgTIafTry2sV3nySZeUDe6YedVd1Hvuuep5AsIlqK+XefWpYTyJG5e503F2xIuT2lcU6rCSw==}
    peerDependencies:
      ws: '*'

  jiti@2.7.0:
    resolution: {integrity: sha512-AC/7JofJvZGrrneWNaEnJeOLUx+JlGt7tNa0wZiRPT4MY1wmfKjt2+6O2p2uz2+skll8OZZmJMNqeke7kKbNgQ==}
    hasBin: true

  jose@6.3.3:
    resolution: {integrity: sha512-3GWciw8gSYkmgVWxdWqUyc3nZsQhP/bAKN3SvX0o3mqfLzJMtzPocrgilCqnRN+fAcOfWVo+nQNZ6UcOGoZTKQ==}

  js-yaml@4.4.2:
    resolution: {integrity: sha512-Wflac65V9bJMqhm9XH3jA4AzTG31K5RG2Z1dY1M88FDpQCztWDtmQgZTJNas+qdPGhKJp0DXe2MfqiE701cYQg==}
    hasBin: true

  js-yaml@5.7.1:
    resolution: {integrity: sha512-PNOJ0BahUSTrTOBgSMHm/mkKDAhosUkmomjUu7QiAawvmLHserwKO4BLntNOmHIhGD5qWXvI7a8vGTmdJQifqA==}
    hasBin: true

  json-schema-to-typescript@18.2.0:
    resolution: {integrity: sha512-yV8jBJ4t078xI+l6IJ7f4xK/0Up9n/gyW1U5ZujfCUvHB5SjJLnPsh9I9/XgRymwnhw+CwXEy+IjeqR7WRWJYA==}
    engines: {node: '>=22.19.0'}
    hasBin: true

  knip@6.63.0:
    resolution: {integrity: sha512-k88UGRaR/6XxL5h9f4WA58Dy7wGnaVWRjHygHgxU7bCpRHk8rdUNNaagf3S0d3fXlb7ZJMrXSrQROqBWL8ZsRw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    hasBin: true

  lightningcss-android-arm64@1.33.0:
    resolution: {integrity: sha512-gEpRTalKdosp4Bb8qWtc2iOgE5SeIHlpS1up9bFq2wAyYhl1UdTObYiHe98zEM9SQvSoqQZ1IQD0JNpg3Ml5pg==}
    engines: {node: '>= 12.0.0'}
    cpu: [arm64]
    os: [android]

  lightningcss-darwin-arm64@1.33.0:
    resolution: {integrity: sha512-Sciaz8eenNTKn9b3t7+xr0ipTp9YxKQY4npwQ3mrRuL0BAVHBLyZxofhaKBAVtzmtRZ/zTyo0/to4B1uWG/Djg==}
    engines: {node: '>= 12.0.0'}
    cpu: [arm64]
    os: [darwin]

  lightningcss-darwin-x64@1.33.0:
    resolution: {integrity: sha512-Z5UPAxzrjlWNNyGy6i65cJzzvgJ5D3T6wMvs+gWpY9d7qRhANrxqAp6LhxIgZhWEw18RfJTGcRxjuLIBr+m8XQ==}
    engines: {node: '>= 12.0.0'}
    cpu: [x64]
    os: [darwin]

  lightningcss-freebsd-x64@1.33.0:
    resolution: {integrity: sha512-QQM/Ti/hQajJwCY+RiWuCZ9sdtI/XQk7nDK5vC8kkdwixezOlDgvDx7+RT+QjK6FcFT4MpsuoBnHIo/O3StRRg==}
    engines: {node: '>= 12.0.0'}
    cpu: [x64]
    os: [freebsd]

  lightningcss-linux-arm-gnueabihf@1.33.0:
    resolution: {integrity: sha512-N7FVBe6iS24MlM6R/4RBTxGhQheZGs7tiQ9U32UtF75NzP5Q7xWPRqLBCKxlRQRk3rY1jCIPLzx7WzOhuUIRLQ==}
    engines: {node: '>= 12.0.0'}
    cpu: [arm]
    os: [linux]

  lightningcss-linux-arm64-gnu@1.33.0:
    resolution: {integrity: sha512-j2v/itmy4HlNxlc6voKXYgBqNi0Ng2LShg4z7GufpEgs05P+2suBVyi9I6YHq5uoVFx9ETin3eCEhLVyXGQnKg==}
    engines: {node: '>= 12.0.0'}
    cpu: [arm64]
    os: [linux]
    libc: [glibc]

  lightningcss-linux-arm64-musl@1.33.0:
    resolution: {integrity: sha512-yiO5ROMuYQgXbC60yjZU5CYSFZGKXL0HFATXt9mHJn1+zW55oCtMI9NfcVhYLMFDL7gV7oBPon/EmMMGg2OvtQ==}
    engines: {node: '>= 12.0.0'}
    cpu: [arm64]
    os: [linux]
    libc: [musl]

  lightningcss-linux-x64-gnu@1.33.0:
    resolution: {integrity: sha512-ar+Ju7LmcN0Jo4FpL4hpFybwNG9/3A/Br5KW2n2jyODg3MEZXaDYADdemoNS+BDNfMgKvylJLj4S5tyRActuAg==}
    engines: {node: '>= 12.0.0'}
    cpu: [x64]
    os: [linux]
    libc: [glibc]

  lightningcss-linux-x64-musl@1.33.0:
    resolution: {integrity: sha512-RYiYbkokw0trfKqqzfF55lginwEPrD3OJDfTuJzFs1MK6iFnDenaz1fqLLtX4ITG3OktJQXOeTaw1awrBAlZPw==}
    engines: {node: '>= 12.0.0'}
    cpu: [x64]
    os: [linux]
    libc: [musl]

  lightningcss-win32-arm64-msvc@1.33.0:
    resolution: {integrity: sha512-1K+MPfLSFVpphzpdbfkhlWk6wBrTObBzS2T6db10PNOZgR9GoVsAWzwNyuhUYYbTp23j+4RrncfujZ4uAzXvwA==}
    engines: {node: '>= 12.0.0'}
    cpu: [arm64]
    os: [win32]

  lightningcss-win32-x64-msvc@1.33.0:
    resolution: {integrity: sha512-OlEICDx/Xl0FqSp4bry8zFnCvGpig3Gl4gCquvYwHuqJKEC1+n9NgDniFvqHGmMv1ZkqDJrDqKKSykTDX+ehuA==}
    engines: {node: '>= 12.0.0'}
    cpu: [x64]
    os: [win32]

  lightningcss@1.33.0:
    resolution: {integrity: sha512-WkUDrojuJs0xkgGf2udWxa3yGBRxPtxUkB79i6aCZLRgc7PM8fZe9TosfPDcvEpQZbuFASnHYmRLBLUbmLOIIA==}
    engines: {node: '>= 12.0.0'}

  limiter@4.1.0:
    resolution: {integrity: sha512-dx+FIOmHyJSBT6CTOPrVmhcwhfK2cDjM7d0p6oghDYJeMMfGDIVM/83qX+EM9MgQpRxEwu9QLsScocXIWqz+VA==}

  lodash.camelcase@4.3.0:
    resolution: {integrity: sha512-TwuEnCnxbc3rAvhf/LbG7tJUDzhqXyFnv3dtzLOPgCG/hODL7WFnsbwktkD7yUV0RrreP/l1PALq/YSg6VvjlA==}

  long@5.3.2:
    resolution: {integrity: sha512-mNAgZ1GmyNhD7AuqnTG3/VQ26o760+ZYBPKjPvugO8+nLbYfX6TVpJPseBvopbdY+qpZ/lKUnmEc1LeZYS3QAA==}

  lru-cache@11.6.12:
    resolution: {integrity: sha512-PiUC81tV7TwirRvX2PBnfYhPUPx1W8avduNrjJbDONu7dRjd7D5/834l/+D1iPy04hQ0ZgL5LP/vI/ZE+dBWLg==}
    engines: {node: 20 || >=22}

  magic-string@1.5.4:
    resolution: {integrity: sha512-h3hh94s2g376Fvz58EmyQopu6y+lwzlFt16iMSfhm8WY9NMCxbBszS/n6vrFU8HwZZOc+INayL+kqTi6wcOtPw==}

  math-intrinsics@1.1.0:
    resolution: {integrity: sha512-/IXtbwEk5HTPyEwyKX6hGkYXxM9nbj64B+ilVJnC/R6B0pH5G4V3b0pVbL7DBj4tkhBAppbQUlf6F6Xl9LHu1g==}
    engines: {node: '>= 0.4'}

  mime-db@1.52.0:
    resolution: {integrity: sha512-sPU4uV7dYlvtWJxwwxHD0PuihVNiE7TyAbQ5SWxDCB9mUYvOgroQOwYQQOKPJ8CIbE+1ETVlOoK1UC2nU3gYvg==}
    engines: {node: '>= 0.6'}

  mime-types@2.1.35:
    resolution: {integrity: sha512-ZDY+bPm5zTTF+YpCrAU9nK0UgICYPT0QtT1NZWFv4s++TNkcgVaT0g6+4R2uI4MjQjzysHB1zxuWL50hzaeXiw==}
    engines: {node: '>= 0.6'}

  minimist@1.2.8:
    resolution: {integrity: sha512-2yyAR8qBkN3YuheJanUpWC5U3bb5osDywNB8RzDVlDwDHbocAJveqqj1u8+SVD7jkWT4yvsHCpWqqWqAxb0zCA==}

  mkdirp-classic@0.5.3:
    resolution: {integrity: sha512-gKLcREMhtuZRwRAfqP3RFW+TK4JqApVBtOIftVgjuABpAtpxhPGaDcfvbhNvD0B8iD1oUr/txX35NjcaY6Ns/A==}

  mkdirp@3.0.1:
    resolution: {integrity: sha512-+NsyUUAZDmo6YVHzL/stxSu3t9YS1iljliy3BSDrXJ/dkn1KYdmtZODGGjLcc9XLgVVpH4KshHB8XmZgMhaBXg==}
    engines: {node: '>=10'}
    hasBin: true

  ms@2.1.3:
    resolution: {integrity: sha512-6FlzubTLZG3J2a/NVCAleEhjzq5oxgHyaCU9yYXvcLsvoVaHJq/s5xXI6/XXP6tz7R9xAOtHnSO/tXtF3WRTlA==}

  nan@2.31.0:
    resolution: {integrity: sha512-AOLgP+TwZfXQs3nCEuKxqTgtjXpDv458kWtJsLOoICYtsBlJVX3DyU0Ei0QWj89+cdhBiuqOsLYQ5hezTMnmZg==}

  nanoid@3.3.20:
    resolution: {integrity: sha512-uKdg2G3GNCKQn9byYOpxbGqrT2fGO5KRt5J/8b3pok8rT6qxGWF6hxMyJiEYtAf+FVyYuD9hRaDqX5uPFYJ4ZQ==}
    engines: {node: ^10 || ^12 || ^13.7 || ^14 || >=15.0.1}
    hasBin: true

  napi-windows-process-start-time@0.1.0:
    resolution: {integrity: sha512-zHxhzKsIFu3elch3eFw69WEUGc79DFhbc3nD/WEOzWL/pFFLZRW13EHnuO0c+0YjncE5uCaS9ICHxOBXkb6vPw==}
    engines: {node: '>=20'}
    cpu: [x64, arm64]
    os: [win32]

  oauth4webapi@3.8.11:
    resolution: {integrity: sha512-LN3v7x3ubNVyVRwzLPTyOlZRE8lBSt1Cc+UBd0XrXmNanbFd0RIRj2HL6um+9jKkulksczsXRIIrqw8PiDeFCQ==}

  obug@3.0.0:
    resolution: {integrity: sha512-5vvB5+W7ePv+p3uqxi+RcW1XAzLW0/hxt3/4X4Lc4qHudzOhmBiBwOY6DRob4WnanAEGvNcLjF+KNOufrUoEQw==}
    engines: {node: '>=12.20.0'}

  on-exit-leak-free@2.1.2:
    resolution: {integrity: sha512-0eJJY6hXLGf1udHwfNftBqH+g73EU4B504nZeKpz1sYRKafAghwxEJunB2O7rDZkL4PGfsMVnTXZ2EjibbqcsA==}
    engines: {node: '>=14.0.0'}

  once@1.4.0:
    resolution: {integrity: sha512-lNaJgI+2Q5URQBkccEKHTQOPaXdUxnZZElQTZY0MFUAuaEqe1E+Nyvgdz/aIyNi6Z9MzO5dv1H8n58/GELp3+w==}

  openid-client@6.9.1:
    resolution: {integrity: sha512-wysSRjtNRRpu1S/HCVaQ7LRPSNc42lhS1szB1SihVTcA2kAarpzKyvAd+sjFX41ky7iDblGerORC8ASwpt3zqA==}

  oxc-parser@0.165.1:
    resolution: {integrity: sha512-0LQWDgT2WYy1wwdID0qX/ngs0QQfU27qwmlwnGikLLlj8UDtyCW5Tb2nnZ83vMKYsFO2aPRKkwyP58a14L/RMg==}
    engines: {node: ^20.19.0 || >=22.12.0}

  oxc-resolver@11.25.1:
    resolution: {integrity: sha512-u+NiTEq4pLkgTFDJGRWguuP6MvgRoLhjWJFbNGpIpBuhvsBHgGP0YjREC4wT1bqYS74mh5KYWcRpkSSpvpbiZA==}

  p-debounce@6.0.0:
    resolution: {integrity: sha512-0US2ZjYKL4B24gEBXMUq3LPBGPY+R62s2ZA691BZcXftOqS6nbtQ/IpuP4TjZMacizzdCleR3yyyA4OnZcoHHA==}
    engines: {node: '>=22'}

  p-limit@7.3.3:
    resolution: {integrity: sha512-SKgVvDU5TNIxQ4r30U75BNLC6a+6GOEjngrk/ysM5+Zu3oJuk1SC5ApzIzY/7PjCEjoVPMWJ0zho/4QUiEB7TQ==}
    engines: {node: '>=20'}

  p-map@7.1.2:
    resolution: {integrity: sha512-pwkZBFsy3HUZPeQjWLqYeSxW7tZS+3sCitdRIaEgnib19IJOsZIlNfsKr7yHr9pYpJQTbTkzboRLvngjgjv7ag==}
    engines: {node: '>=18'}

  p-retry@9.0.0:
    resolution: {integrity: sha512-HuEats8gYn/UUYa5uyveyQGv75mQmwdFtuMgnZlS12dj/7bdnJSO6keaTjgcZUhvkANTj5EO3lACUmV3xmgj0Q==}
    engines: {node: '>=22'}

  p-timeout@8.1.0:
    resolution: {integrity: sha512-vajKtRMD6MqeaVhwkUVwoFTBEXwxn4MDUV9M1A8FNG5KS7Tg3nN0a9RrKjGYI8LApm0zHHcGSo6JTFD+2jzrmA==}
    engines: {node: '>=22'}

  package-manager-detector@1.11.0:
    resolution: {integrity: sha512-HiGyGKQTLCkHDhTaAMMoxs72r4UeUPJrglRSTrj8QBCFcIQFJVU2jaEt2dMnZbiDFtg/ADjTjQRoXlX2uCrLEg==}

  parse-standard-args@0.7.0:
    resolution: {integrity: sha512-I5UrmrRg3xjvHrQDGlDM8iwV8+azmQYOK4+Bx5Kw8TRLHb1KBR8hTRWdhb2yk3qk3uHTVebQKvulvN+GN8U3qA==}
    engines: {node: '>=18.7.0'}

  picocolors@1.1.1:
    resolution: {integrity: sha512-xceH2snhtb5M9liqDsmEw56le376mTZkEX/jEb/RxNFyegNul7eNslCXP9FDj/Lcu0X8KEyMceP2ntpaHrDEVA==}

  picomatch@4.0.7:
    resolution: {integrity: sha512-qcJu88Q2IWqJsDD529JKMdwGm/dvInW4HvQnRwiH9JtihJvzGOscDtHE3x1pBKeUOTysQ8kVmLnJ2kJu7yhcGA==}
    engines: {node: '>=12'}

  pino-abstract-transport@3.0.0:
    resolution: {integrity: sha512-wlfUczU+n7Hy/Ha5j9a/gZNy7We5+cXp8YL+X+PG8S0KXxw7n/JXA3c46Y0zQznIJ83URJiwy7Lh56WLokNuxg==}

  pino-std-serializers@7.1.0:
    resolution: {integrity: sha512-BndPH67/JxGExRgiX1dX0w1FvZck5Wa4aal9198SrRhZjH3GxKQUKIBnYJTdj2HDN3UQAS06HlfcSbQj2OHmaw==}

  pino@10.4.0:
    resolution: {integrity: sha512-bk1ZMTwG/Vymx+zPoa28MhNzucFvXJWp3csrSuxuHPSMeUettaCoQ5Jvg07mtC4JGNpcfTwz41oVCnNgBK9+vA==}
    hasBin: true

  playwright-core@1.66.1:
    resolution: {integrity: sha512-lP5efAl+gYWinAxY57w9Nmrx84KG5xTxwNkMp+wygEFVXHLLjSIoVqRqW0DgJlLcTdr4qOKjyiyMb3tLHxJBAg==}
    engines: {node: '>=20'}
    hasBin: true

  postcss@8.5.36:
    resolution: {integrity: sha512-xtTdWMq3idgw8JrA8BxOhKgOaF+KNN+1AU8lllOL9IitCaFOmlvTNB1UEqiFQVIUU9jZy6M5A75YDrA3HpOIyg==}
    engines: {node: ^10 || ^12 || >=14}

  process-warning@5.1.1:
    resolution: {integrity: sha512-oCkNVj4OKnKEcocVBcDfiIugN1/cE6rgfT3nCtzeqZPA8+rIxMaQ0xXzIkGP8Gj2qUaP1UR7uhJ1VD8lUCpzCg==}

  prom-client@15.1.3:
    resolution: {integrity: sha512-6ZiOBfCywsD4k1BN9IX0uZhF+tJkV8q8llP64G5Hajs4JOeVLPCwpPVcpXy3BwYiUGgyJzsJJQeOIv7+hDSq8g==}
    engines: {node: ^16 || ^18 || >=20}

  proper-lockfile@4.1.2:
    resolution: {integrity: sha512-TjNPblN4BwAWMXU8s9AEz4JmQxnD1NNL7bNOY/AKUzyamc379FWASUhc/K1pL2noVb+XmZKLL68cjzLsiOAMaA==}

  properties-reader@3.0.1:
    resolution: {integrity: sha512-WPn+h9RGEExOKdu4bsF4HksG/uzd3cFq3MFtq8PsFeExPse5Ha/VOjQNyHhjboBFwGXGev6muJYTSPAOkROq2g==}
    engines: {node: '>=18'}

  protobufjs@7.6.6:
    resolution: {integrity: sha512-dYDWdjSl5RNb7SgPxGQcRU+GtvP7s2fpkrY0r432PcOIaZ0/rBcxEZnQN67iJhFuQiVw754JDoPruPCNdGsbjg==}
    engines: {node: '>=12.0.0'}

  pump@3.0.4:
    resolution: {integrity: sha512-VS7sjc6KR7e1ukRFhQSY5LM2uBWAUPiOPa/A3mkKmiMwSmRFUITt0xuj+/lesgnCv+dPIEYlkzrcyXgquIHMcA==}

  pure-rand@8.4.2:
    resolution: {integrity: sha512-vvuOGgcuPJAirlHvuQw1TrOiw7ptaIXXmIbNuiNOY6lNGJJH49PQ1Kj4nd783nPdQhQdicgOjVI2yI/9BD6/Ng==}

  quick-format-unescaped@4.0.4:
    resolution: {integrity: sha512-tYC1Q1hgyRuHgloV/YXs2w15unPVh8qfu/qCTfhTYamaw7fyhumKa2yGpdSo87vY32rIclj+4fWYQXUMs9EHvg==}

  re2js@2.14.0:
    resolution: {integrity: sha512-RvwLTkegIVdPRHaloIUqWqrT68w1k0Yf3entjXf8r4XX3Pnn6t2jOpp8K0CEEvTDyMFWPHuCPmo0YeQ3dyvJXA==}
    engines: {node: '>=20.0.0'}

  readable-stream@3.6.2:
    resolution: {integrity: sha512-9u/sniCrY3D5WdsERHzHE4G2YCXqoG5FTHUiCC4SIbr6XcLZBY05ya9EKjYek9O5xOAwjGq+1JdGBAS7Q9ScoA==}
    engines: {node: '>= 6'}

  real-require@1.0.0:
    resolution: {integrity: sha512-P4nbQYQfePJxRSmY+v/KINxVucm4NF3p3s7pJveMTtom52FR4YGltUQLB8idDXwDDWW+eYrWDFbuzUnjoWHF7g==}

  reflect-metadata@0.2.2:
    resolution: {integrity: sha512-urBwgfrvVP/eAyXx4hluJivBKzuEbSQs9rKWCrCkbSxNv8mxPcUZKeuoF3Uy4mJl3Lwprp6yy5/39VWigZ4K6Q==}

  require-directory@2.1.1:
    resolution: {integrity: sha512-fGxEI7+wsG9xrvdjsrlmL22OMTTiHRwAMroiEeMgq8gzoLC/PQr7RsRDSTLUg/bZAZtF+TVIkHc6/4RIKrui+Q==}
    engines: {node: '>=0.10.0'}

  resolve-pkg-maps@1.0.0:
    resolution: {integrity: sha512-seS2Tj26TBVOC2NIc2rOe2y2ZO7efxITtLZcGSOnHHNOQ7CkiUBfw0Iw2ck6xkIhPwLhKNLS8BO+hEpngQlqzw==}

  retry@0.12.0:
    resolution: {integrity: sha512-9LkiTwjUh6rT555DtE9rTX+BKByPfrMzEAtnlEtdEwr3Nkffwiihqe2bWADg+OQRjt9gl6ICdmB/ZFDCGAtSow==}
    engines: {node: '>= 4'}

  rfc4648@1.5.4:
    resolution: {integrity: sha512-rRg/6Lb+IGfJqO05HZkN50UtY7K/JhxJag1kP23+zyMfrvoB0B7RWv06MbOzoc79RgCdNTiUaNsTT1AJZ7Z+cg==}

  rolldown@1.6.0:
    resolution: {integrity: sha512-H0C5vEUKNnSf+RE2ZAx4VHMOX8taWVXwTaQTXVvluKxJyew/IBeyK+WzAIobk4CkV7RGkxb43SVnggpsk4O3MQ==}
    engines: {node: ^20.19.0 || >=22.12.0}
    hasBin: true

  safe-buffer@5.2.1:
    resolution: {integrity: sha512-rp3So07KcdmmKbGvgaNxQSJr7bGVSVk5S9Eq1F+ppbRo70+YeaDxkw5Dd8NPN+GD6bjnYm2VuPuCXmpuYvmCXQ==}

  safe-stable-stringify@2.5.0:
    resolution: {integrity: sha512-b3rppTKm9T+PsVCBEOUR46GWI7fdOs00VKZ1+9c1EWDaDMvjQc6tUwuFyIprgGgTcWoVHSKrU8H31ZHA2e0RHA==}
    engines: {node: '>=10'}

  safer-buffer@2.1.2:
    resolution: {integrity: sha512-YZo3K82SD7Riyi0E1EQPojLz7kpepnSQI9IyPbHHg1XXXevb5dJI7tpyN2ADxGcQbHG7vcyRHk0cbwqcQriUtg==}

  semver@7.8.6:
    resolution: {integrity: sha512-9lpSSU4Mly3mrtruwLs1eLK6+gzbzqeBFwRNjIjE+9LuDpWdYctrQlQ3ej1Ilgi7gknpsTRnPoLP8DpCHqHIJw==}
    engines: {node: '>=10'}
    hasBin: true

  shell-quote@1.12.1:
    resolution: {integrity: sha512-sQ6hnTp4V2/qmAV5HniaAkzIuAO6BmdVkf4V98XJEXNP8PMDf5OLyPBGyia3cXuL24QSD3moZ36UFV3FgUyPZA==}
    engines: {node: '>= 0.4'}

  signal-exit@3.0.7:
    resolution: {integrity: sha512-wnD2ZE+l+SPC/uoS0vXeE9L1+0wuaMqKlfz9AMUo38JsyLSBWSFcHR1Rri62LZc12vLr1gb3jl7iwQhgwpAbGQ==}

  smart-buffer@4.2.0:
    resolution: {integrity: sha512-94hK0Hh8rPqQl2xXc3HsaBoOXKV20MToPkcXvwbISWLEs+64sBq5kFgn2kJDHb1Pry9yrP0dxrCI9RRci7RXKg==}
    engines: {node: '>= 6.0.0', npm: '>= 3.0.0'}

  smol-toml@1.9.1:
    resolution: {integrity: sha512-j7WyPdf0CJoutMzMoPLF/bVXHtKZIT9Rb4eGeEbWw8X2t5oirjPgpL+OpaENZrILYaXqYwnVH+qgUwVbl+pUJQ==}
    engines: {node: '>= 18'}

  socks-proxy-agent@10.1.2:
    resolution: {integrity: sha512-DmQksbhkUbOKS4WIWdjxofq6dcs/P5Fn9EARqoFS0+IeIBQ9CB4y/d5P3KpoebsbrhtkXDol8RVDTcKu3bdOgw==}
    engines: {node: '>= 20'}

  socks@2.8.11:
    resolution: {integrity: sha512-2H/uQ7+SNP0hK16RorTak0mWrFoqo4AnAVGSUl2dT07obgWdWt9grml+VDl1LklgUOPWM4Abo0u86Cvp8vFjYw==}
    engines: {node: '>= 10.0.0', npm: '>= 3.0.0'}

  sonic-boom@4.2.1:
    resolution: {integrity: sha512-w6AxtubXa2wTXAUsZMMWERrsIRAdrK0Sc+FUytWvYAhBJLyuI4llrMIC1DtlNSdI99EI86KZum2MMq3EAZlF9Q==}

  source-map-js@1.3.0:
    resolution: {integrity: sha512-pdUVfIWcK0kCgK831ibqkZDcL7I9zljjOu0TQFnA+fiQ6y1CYqYB7RkTOHHO45FGMg5P/Mvk/+4ToQ7gAYAL5Q==}
    engines: {node: '>=6.0.0'}

  split-ca@1.0.1:
    resolution: {integrity: sha512-Q5thBSxp5t8WPTTJQS59LrGqOZqOsrhDGDVm8azCqIBjSBd7nd9o2PM+mDulQQkh8h//4U6hFZnc/mul8t5pWQ==}

  split2@4.2.0:
    resolution: {integrity: sha512-UcjcJOWknrNkF6PLX83qcHM6KHgVKNkV62Y8a5uYDVv9ydGQVwAHMKqHdJje1VTWpljG0WYpCDhrCdAOYH4TWg==}
    engines: {node: '>= 10.x'}

  ssh2@1.17.0:
    resolution: {integrity: sha512-wPldCk3asibAjQ/kziWQQt1Wh3PgDFpC0XpwclzKcdT1vql6KeYxf5LIt4nlFkUeR8WuphYMKqUA56X4rjbfgQ==}
    engines: {node: '>=10.16.0'}

  std-env@4.3.0:
    resolution: {integrity: sha512-OtU/EgQ1kIm5KwqQpBC6ZEMXrZRui11w8zgfTWp8cdO9B8OaPsbA8bTHO2P+HNo1VlUTGMVBwPhydu6poeXiag==}

  stream-buffers@3.0.3:
    resolution: {integrity: sha512-pqMqwQCso0PBJt2PQmDO0cFj0lyqmiwOMiMSkVtRokl7e+ZTRYgDHKnuZNbqjiJXgsg4nuqtD/zxuo9KqTp0Yw==}
    engines: {node: '>= 0.10.0'}

  streamx@2.28.1:
    resolution: {integrity: sha512-zEzXb0s5Cds7tqMH6rhZ05lcJydCWiQPEwiNngVqzsxCc962vLY4Uw+mW7od8kDH258k2Uz/JrOkdIAAhSh9VA==}

  string-width@4.2.3:
    resolution: {integrity: sha512-wKyQRQpjJ0sIp62ErSZdGsjMJWsap5oRNihHhu6G7JVO/9jIB6UyevL+tXuOqrng8j/cxKTWyWUwvSTriiZz/g==}
    engines: {node: '>=8'}

  string_decoder@1.4.0:
    resolution: {integrity: sha512-r8azg21Y67ckRmeG0hHol5CeDXMs4ZFkFT6eXMO39hX7khvJcopBcYTCeWZ0rQXkMoPh8lVdbjmsOMGL8krxRQ==}

  strip-ansi@6.0.1:
    resolution: {integrity: sha512-Y38VPSHcqkFrCpFnQ9vuSXmquuv5oXOKpGeT6aGrr3o3Gc9AlVa6JBfUSOCnbxGGZF+/0ooI7KrPuUSztUdU5A==}
    engines: {node: '>=8'}

  strip-json-comments@5.0.3:
    resolution: {integrity: sha512-1tB5mhVo7U+ETBKNf92xT4hrQa3pm0MZ0PQvuDnWgAAGHDsfp4lPSpiS6psrSiet87wyGPh9ft6wmhOMQ0hDiw==}
    engines: {node: '>=14.16'}

  tar-fs@2.1.6:
    resolution: {integrity: sha512-vsdruOmnweDIXJXWpfc5aszWMVOj6qFI+dXxNuprh6Kt+WrGJh1MQL/2xYUEzI3EX86o9b2Rop8ziIF5Ol/UoQ==}

  tar-fs@3.1.5:
    resolution: {integrity: sha512-EoQlWbm5TU2glM7XgYARTBHKSdT7uDhvTgFxA/W5zMwUWntlCmQ8PiciH0zfwKrdw/jhWbnxf8HliJPNBtR3wg==}

  tar-stream@2.2.0:
    resolution: {integrity: sha512-ujeqbceABgwMZxEJnk2HDY2DlnUZ+9oEcb1KzTVfYHio0UE6dG71n60d8D2I4qNvleWrrXpmjpt7vZeF1LnMZQ==}
    engines: {node: '>=6'}

  tar-stream@3.3.0:
    resolution: {integrity: sha512-rQZZfW2Q4YDCFJyP8KFDG+gfMzcOHaMYq0gb9jzH2gsK0P5qXVpu+UoKE1qaZcs3/R6QVkJr2228nlZoM1V5PA==}

  tdigest@0.1.3:
    resolution: {integrity: sha512-zbRt+lT+/H4fRItHshczHErVCQnitJk8MfMT24MqFJf3YL7SJJPqGIGeuOdvxXxM/AHFzKBl7WoyaYwqO9s3Kw==}

  teex@1.0.1:
    resolution: {integrity: sha512-eYE6iEI62Ni1H8oIa7KlDU6uQBtqr4Eajni3wX7rpfXD8ysFx8z0+dri+KWEPWpBsxXfxu58x/0jvTVT1ekOSg==}

  testcontainers@12.2.4:
    resolution: {integrity: sha512-rBurXxYGoE/WGaUKy1oPG3g2pmbQ2ompWxmJN/gOJV1enXi8m24mFoI1N+1PEqqYPx2vZgiCcteaiM7oxTvvKQ==}
    engines: {node: '>= 22.22'}

  text-decoder@1.2.7:
    resolution: {integrity: sha512-vlLytXkeP4xvEq2otHeJfSQIRyWxo/oZGEbXrtEEF9Hnmrdly59sUbzZ/QgyWuLYHctCHxFF4tRQZNQ9k60ExQ==}

  thread-stream@4.2.1:
    resolution: {integrity: sha512-Stg6edJXC/6/xqGwSXwFokrUhChJ18amEjpKH89WrQQ0oVFDF+pUUcTpiwWhFUrE89Vf16FBOlwhaw+lescxMQ==}
    engines: {node: '>=20'}

  tinybench@6.2.7:
    resolution: {integrity: sha512-CO9+BMBghgpeuvBvpfD6JBr8BTYriqINlXMgiBuAOfRVeId67nXQVgpIbBq/nuT43hxQjq7F92rxWNo3bsZhJw==}
    engines: {node: '>=20.0.0'}

  tinyexec@1.6.0:
    resolution: {integrity: sha512-0NVlXz0MHQ2c6UkCEgasj3w0M8hMj3KBF1Gy35yH0yJtOowfcoRj3pei9jZYJz5a4Z4MMLL/S7/5d2Tg0fX4Cw==}
    engines: {node: '>=18'}

  tinyglobby@0.2.17:
    resolution: {integrity: sha512-wXR/dYpcqKmfWpEdZjiKJOwCNFndD0DMnrW/cYjVGttEkBfVgcLFHoNrlj47mjOVic9yyNu65alsgF4NQyTa2g==}
    engines: {node: '>=12.0.0'}

  tmp@0.2.7:
    resolution: {integrity: sha512-e0votIpp4Uo2AJYSzVHV6xCcawuiez3DzqDAbrTc3YxBkplN6e+dM13ZeIcZnDg/QpSuU2zfZ3rzwY8ukEnaXw==}
    engines: {node: '>=14.14'}

  tslib@1.14.1:
    resolution: {integrity: sha512-Xni35NKzjgMrwevysHTCArtLDpPvye8zV/0E4EyYn43P7/7qvQwPh9BGkHewbMulVntbigmcT7rdX3BNo9wRJg==}

  tslib@2.9.1:
    resolution: {integrity: sha512-a4Ux9VKuIMHsOS7ENbEq6hK2ZGYIT27Rtl0E4eD9KqwxhKiQeMZE/9xb3IdYwWaSOyIBQLExhQgXDTYoiCxnWA==}

  tsyringe@4.10.0:
    resolution: {integrity: sha512-axr3IdNuVIxnaK5XGEUFTu3YmAQ6lllgrvqfEoR16g/HGnYY/6We4oWENtAnzK6/LpJ2ur9PAb80RBt7/U4ugw==}
    engines: {node: '>= 6.0.0'}

  tweetnacl@0.14.5:
    resolution: {integrity: sha512-KXXFFdAbFXY4geFIwoyNK+f5Z1b7swfXABfL7HXCmoIWMKU3dmS26672A4EeQtDzLKy7SXmfBu51JolvEKwtGA==}

  tweetnacl@1.0.3:
    resolution: {integrity: sha512-6rt+RN7aOi1nGMyC4Xa5DdYiukl2UWCbcJft7YhxReBGQD7OAM8Pbxw6YMo4r2diNEA8FEmu32YOn9rhaiE5yw==}

  typescript@7.1.2:
    resolution: {integrity: sha512-cdQgy9zeZD9/O33DgeCRmRCC2Krndfwy28I/iE3smiIe94nXIxVHOHTWDa/uVFOXVjsUlc6IWAgtn7cGAVIEog==}
    engines: {node: '>=16.20.0'}
    hasBin: true

  unbash@6.0.6:
    resolution: {integrity: sha512-1PnNuUgmJofwJNBuwpzV2EbopxyF+Y2lx25oQQ/PnVHGXLrWKUOQKrZXK7es5eg1vPjprbpu7NBDSegtfryHdw==}
    engines: {node: '>=14'}

  undici-types@5.26.5:
    resolution: {integrity: sha512-JlCMO+ehdEIKqlFxk6IfVoAUVmgz7cU7zD/h9XZ0qzeosSHmUJVOzSQvvYSYWXkFXC+IfLKSIffhv0sVZup6pA==}

  undici-types@8.9.0:
    resolution: {integrity: sha512-KTDyRTYX8sWmKXAikPHHSyc63CRPETMctyjKFupcC6OBLXT3xsN0e9aF7m+mIXutFWpUXuedtowG7iLOzp0kQg==}

  undici@8.14.1:
    resolution: {integrity: sha512-mZ8eZekRw1Cv94xAigmXNwZJqvLz8VSt4w61TYkf61twqjTMog818vNzOIbnnuUeyWE5VrKQHG3607WVwRHEGQ==}
    engines: {node: '>=22.19.0'}

  util-deprecate@1.0.2:
    resolution: {integrity: sha512-EPD5q1uXyFxJpCrLnCc1nHnq3gOa6DZBocAIiI2TaSCA7VCJ1UJDMagCzIkXNsUYfD1daK//LTEQ8xiIbrHtcw==}

  vite@8.4.6:
    resolution: {integrity: sha512-b1z0zEJbkB03Zew5iB1JBhEDjfukt/W8pSMyfe+nkXt6H5Etws8QMNrupnu2+sbvy8zwHmW7He47DrYXSgpdAw==}
    engines: {node: ^20.19.0 || >=22.12.0}
    hasBin: true
    peerDependencies:
      '@types/node': ^20.19.0 || >=22.12.0
      '@vitejs/devtools': ^0.7.1 || ^0.8.0 || ^0.9.0
      esbuild: ^0.27.0 || ^0.28.0
      jiti: '>=1.21.0'
      less: ^4.0.0
      sass: ^1.70.0
      sass-embedded: ^1.70.0
      stylus: '>=0.54.8'
      sugarss: ^5.0.0
      terser: ^5.16.0
      tsx: ^4.8.1
      yaml: ^2.4.2
    peerDependenciesMeta:
      '@types/node':
        optional: true
      '@vitejs/devtools':
        optional: true
      esbuild:
        optional: true
      jiti:
        optional: true
      less:
        optional: true
      sass:
        optional: true
      sass-embedded:
        optional: true
      stylus:
        optional: true
      sugarss:
        optional: true
      terser:
        optional: true
      tsx:
        optional: true
      yaml:
        optional: true

  vitest@5.1.2:
    resolution: {integrity: sha512-VIa2wXV208WraXUbzH+dQUrGcFpPuaiRA8HlhXS8R6/sy9cynw6OMqGj8fmAlH1hot7huTCtWUE14+FdXU3eLw==}
    engines: {node: ^22.12.0 || ^24.0.0 || >=26.0.0}
    hasBin: true
    peerDependencies:
      '@edge-runtime/vm': '*'
      '@opentelemetry/api': ^1.9.0
      '@types/node': ^22.0.0 || >=24.0.0
      '@vitest/browser-playwright': 5.1.2
      '@vitest/browser-preview': 5.1.2
      '@vitest/browser-webdriverio': ^5.0.0-beta.5 || >=5.0.0
      '@vitest/coverage-istanbul': 5.1.2
      '@vitest/coverage-v8': 5.1.2
      '@vitest/ui': 5.1.2
      happy-dom: '*'
      jsdom: '*'
      vite: ^6.4.0 || ^7.0.0 || ^8.0.0
    peerDependenciesMeta:
      '@edge-runtime/vm':
        optional: true
      '@opentelemetry/api':
        optional: true
      '@types/node':
        optional: true
      '@vitest/browser-playwright':
        optional: true
      '@vitest/browser-preview':
        optional: true
      '@vitest/browser-webdriverio':
        optional: true
      '@vitest/coverage-istanbul':
        optional: true
      '@vitest/coverage-v8':
        optional: true
      '@vitest/ui':
        optional: true
      happy-dom:
        optional: true
      jsdom:
        optional: true

  walk-up-path@4.0.0:
    resolution: {integrity: sha512-3hu+tD8YzSLGuFYtPRb48vdhKMi0KQV5sn+uWr8+7dMEq/2G/dtLrdDinkLjqq5TIbIBjYJ4Ax/n3YiaW7QM8A==}
    engines: {node: 20 || >=22}

  wcwidth@1.0.1:
    resolution: {integrity: sha512-XHPEwS0q6TaxcvG85+8EYkbiCux2XtWG2mkc47Ng2A77BQu9+DqIOJldST4HgPkuea7dvKSj5VgX3P1d4rW8Tg==}

  which@7.0.0:
    resolution: {integrity: sha512-RancgH2dmbLdHl6LRhEqvklWMgl/Hdnun0Y90KhBOLkMefg8Qa7/Zel8Sm+8HEcP6DEjzsWzpkuBQEZok58isA==}
    engines: {node: ^22.22.2 || ^24.15.0 || >=26.0.0}
    hasBin: true

  why-is-node-running@3.2.1:
    resolution: {integrity: sha512-Tb2FUhB4vUsGQlfSquQLYkApkuPAFQXGFzxWKHHumVz2dK+X1RUm/HnID4+TfIGYJ1kTcwOaCk/buYCEJr6YjQ==}
    engines: {node: '>=20.11'}
    hasBin: true

  wrap-ansi@7.0.0:
    resolution: {integrity: sha512-YVGIj2kamLSTxw6NsZjoBxfSwsn0ycdesmc4p+Q21c5zPuZ1pl+NfxVdxPtdHvmNVOQ6XSYG4AUtyt/Fi7D16Q==}
    engines: {node: '>=10'}

  wrappy@1.0.2:
    resolution: {integrity: sha512-l4Sp/DRseor9wL6EvV2+TuQn63dMkPjZ/sp9XkghTEbV9KlPS1xUsZ3u7/IQO4wxtcFB4bgpQPRcR3QCvezPcQ==}

  ws@8.23.4:
    resolution: {integrity: sha512-fCvBW950sCPQdxt9hnxMvBNfEuoVX+yoX47AfFV1lrNkH2UVa51ek9M44MbNYqJ8yL6akB3JNdzSYGjeDv3DMw==}
    engines: {node: '>=10.0.0'}
    peerDependencies:
      bufferutil: ^4.0.1
      utf-8-validate: '>=5.0.2'
    peerDependenciesMeta:
      bufferutil:
        optional: true
      utf-8-validate:
        optional: true

  y18n@5.0.8:
    resolution: {integrity: sha512-0pfFzegeDWJHJIAmTLRP2DwHjdF5s7jo9tuztdQxAhINCdvS+3nGINqPd00AphqJR/0LhANUS6/+7SCb98YOfA==}
    engines: {node: '>=10'}

  yaml@2.9.1:
    resolution: {integrity: sha512-3NxN8+78OdzbT7C/WjGsyfPAtJaN3FNDsWxv7Y7mcDsT/oOmgW8BpyQQFFBnvZE3j9Y2Sdz1ULFLezL7Eb2yFw==}
    engines: {node: '>= 14.6'}
    hasBin: true

  yargs-parser@21.1.1:
    resolution: {integrity: sha512-tVpsJW7DdjecAiFpbIB1e3qxIQsE6NoPc5/eTdrbbIC4h0LVsWhnoa3g+m2HclBIujHzsxZ4VJVA+GUuc2/LBw==}
    engines: {node: '>=12'}

  yargs@17.7.3:
    resolution: {integrity: sha512-GZtjxm/J/4TSxuL3FNYjCmLktBTnIw/rVmKSIyKeYAZpmJB2ig9VauCC5xsa82GNKVKDAqpOn3KVzNt0zmrU0g==}
    engines: {node: '>=12'}

  yocto-queue@1.2.2:
    resolution: {integrity: sha512-4LCcse/U2MHZ63HAJVE+v71o7yOdIe4cZ70Wpf8D/IyjDKYQLV5GD46B+hSTjJsvV5PztjvHoU580EftxjDZFQ==}
    engines: {node: '>=12.20'}

  zod@4.7.4:
    resolution: {integrity: sha512-Zg2ELt04O4gl2YtJPEsC5je428+/edPpaegUxHdqZ39kj+NrVK3wQVhm10bcAXkr5fRwSLjLrExl6IiUnJnJyA==}

snapshots:

  '@balena/dockerignore@1.0.2': {}

  '@biomejs/biome@2.6.13':
    optionalDependencies:
      '@biomejs/cli-android-arm64': 2.6.13
      '@biomejs/cli-android-x64': 2.6.13
      '@biomejs/cli-darwin-arm64': 2.6.13
      '@biomejs/cli-darwin-x64': 2.6.13
      '@biomejs/cli-linux-arm64': 2.6.13
      '@biomejs/cli-linux-arm64-musl': 2.6.13
      '@biomejs/cli-linux-x64': 2.6.13
      '@biomejs/cli-linux-x64-musl': 2.6.13
      '@biomejs/cli-win32-arm64': 2.6.13
      '@biomejs/cli-win32-x64': 2.6.13

  '@biomejs/cli-android-arm64@2.6.13':
    optional: true

  '@biomejs/cli-android-x64@2.6.13':
    optional: true

  '@biomejs/cli-darwin-arm64@2.6.13':
    optional: true

  '@biomejs/cli-darwin-x64@2.6.13':
    optional: true

  '@biomejs/cli-linux-arm64-musl@2.6.13':
    optional: true

  '@biomejs/cli-linux-arm64@2.6.13':
    optional: true

  '@biomejs/cli-linux-x64-musl@2.6.13':
    optional: true

  '@biomejs/cli-linux-x64@2.6.13':
    optional: true

  '@biomejs/cli-win32-arm64@2.6.13':
    optional: true

  '@biomejs/cli-win32-x64@2.6.13':
    optional: true

  '@deno/darwin-arm64@2.9.11':
    optional: true

  '@deno/darwin-x64@2.9.11':
    optional: true

  '@deno/linux-arm64-glibc@2.9.11':
    optional: true

  '@deno/linux-x64-glibc@2.9.11':
    optional: true

  '@deno/win32-arm64@2.9.11':
    optional: true

  '@deno/win32-x64@2.9.11':
    optional: true

  '@emnapi/core@2.0.0-beta.3':
    dependencies:
      '@emnapi/wasi-threads': 2.2.0
      tslib: 2.9.1
    optional: true

  '@emnapi/runtime@2.0.0-beta.3':
    dependencies:
      tslib: 2.9.1
    optional: true

  '@emnapi/wasi-threads@2.2.0':
    dependencies:
      tslib: 2.9.1
    optional: true

  '@esbuild/aix-ppc64@0.28.2':
    optional: true

  '@esbuild/android-arm64@0.28.2':
    optional: true

  '@esbuild/android-arm@0.28.2':
    optional: true

  '@esbuild/android-x64@0.28.2':
    optional: true

  '@esbuild/darwin-arm64@0.28.2':
    optional: true

  '@esbuild/darwin-x64@0.28.2':
    optional: true

  '@esbuild/freebsd-arm64@0.28.2':
    optional: true

  '@esbuild/freebsd-x64@0.28.2':
    optional: true

  '@esbuild/linux-arm64@0.28.2':
    optional: true

  '@esbuild/linux-arm@0.28.2':
    optional: true

  '@esbuild/linux-ia32@0.28.2':
    optional: true

  '@esbuild/linux-loong64@0.28.2':
    optional: true

  '@esbuild/linux-mips64el@0.28.2':
    optional: true

  '@esbuild/linux-ppc64@0.28.2':
    optional: true

  '@esbuild/linux-riscv64@0.28.2':
    optional: true

  '@esbuild/linux-s390x@0.28.2':
    optional: true

  '@esbuild/linux-x64@0.28.2':
    optional: true

  '@esbuild/netbsd-arm64@0.28.2':
    optional: true

  '@esbuild/netbsd-x64@0.28.2':
    optional: true

  '@esbuild/openbsd-arm64@0.28.2':
    optional: true

  '@esbuild/openbsd-x64@0.28.2':
    optional: true

  '@esbuild/openharmony-arm64@0.28.2':
    optional: true

  '@esbuild/sunos-x64@0.28.2':
    optional: true

  '@esbuild/win32-arm64@0.28.2':
    optional: true

  '@esbuild/win32-ia32@0.28.2':
    optional: true

  '@esbuild/win32-x64@0.28.2':
    optional: true

  '@exodus/bytes@1.16.0': {}

  '@grpc/grpc-js@1.14.7':
    dependencies:
      '@grpc/proto-loader': 0.8.1
      '@js-sdsl/ordered-map': 4.4.2

  '@grpc/proto-loader@0.7.15':
    dependencies:
      lodash.camelcase: 4.3.0
      long: 5.3.2
      protobufjs: 7.6.6
      yargs: 17.7.3

  '@grpc/proto-loader@0.8.1':
    dependencies:
      lodash.camelcase: 4.3.0
      long: 5.3.2
      protobufjs: 7.6.6
      yargs: 17.7.3

  '@hono/node-server@2.2.0(hono@5.0.10)':
    dependencies:
      hono: 5.0.10

  '@jridgewell/resolve-uri@3.1.3': {}

  '@jridgewell/sourcemap-codec@1.6.0': {}

  '@jridgewell/trace-mapping@0.3.31':
    dependencies:
      '@jridgewell/resolve-uri': 3.1.3
      '@jridgewell/sourcemap-codec': 1.6.0

  '@js-sdsl/ordered-map@4.4.2': {}

  '@kubernetes/client-node@2.0.3(bare-buffer@3.7.5)':
    dependencies:
      '@types/js-yaml': 4.0.9
      '@types/node': 26.6.13
      '@types/stream-buffers': 3.0.8
      form-data: 4.0.7
      hpagent: 1.2.0
      isomorphic-ws: 5.0.0(ws@8.23.4)
      js-yaml: 5.7.1
      openid-client: 6.9.1
      rfc4648: 1.5.4
      socks: 2.8.11
      socks-proxy-agent: 10.1.2
      stream-buffers: 3.0.3
      tar-fs: 3.1.5(bare-buffer@3.7.5)
      undici: 8.14.1
      ws: 8.23.4
    transitivePeerDependencies:
      - bare-abort-controller
      - bare-buffer
      - bufferutil
      - react-native-b4a
      - supports-color
      - utf-8-validate

  '@kwsites/file-exists@1.1.1':
    dependencies:
      debug: 4.4.3
    transitivePeerDependencies:
      - supports-color

  '@napi-rs/wasm-runtime@1.3.0(@emnapi/core@2.0.0-beta.3)(@emnapi/runtime@2.0.0-beta.3)':
    dependencies:
      '@emnapi/core': 2.0.0-beta.3
      '@emnapi/runtime': 2.0.0-beta.3
      '@tybys/wasm-util': 0.10.5
    optional: true

  '@nats-io/jetstream@3.5.0':
    dependencies:
      '@nats-io/nats-core': 3.5.0

  '@nats-io/nats-core@3.5.0':
    dependencies:
      '@nats-io/nkeys': 2.1.0
      '@nats-io/nuid': 3.1.0

  '@nats-io/nkeys@2.1.0':
    dependencies:
      tweetnacl: 1.0.3

  '@nats-io/nuid@3.1.0': {}

  '@nats-io/transport-node@3.5.0':
    dependencies:
      '@nats-io/nats-core': 3.5.0
      '@nats-io/nkeys': 2.1.0
      '@nats-io/nuid': 3.1.0

  '@opentelemetry/api@1.10.0': {}

  '@oxc-parser/binding-android-arm-eabi@0.165.1':
    optional: true

  '@oxc-parser/binding-android-arm64@0.165.1':
    optional: true

  '@oxc-parser/binding-darwin-arm64@0.165.1':
    optional: true

  '@oxc-parser/binding-darwin-x64@0.165.1':
    optional: true

  '@oxc-parser/binding-freebsd-x64@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-arm-gnueabihf@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-arm-musleabihf@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-arm64-gnu@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-arm64-musl@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-ppc64-gnu@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-riscv64-gnu@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-riscv64-musl@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-s390x-gnu@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-x64-gnu@0.165.1':
    optional: true

  '@oxc-parser/binding-linux-x64-musl@0.165.1':
    optional: true

  '@oxc-parser/binding-openharmony-arm64@0.165.1':
    optional: true

  '@oxc-parser/binding-win32-arm64-msvc@0.165.1':
    optional: true

  '@oxc-parser/binding-win32-ia32-msvc@0.165.1':
    optional: true

  '@oxc-parser/binding-win32-x64-msvc@0.165.1':
    optional: true

  '@oxc-project/types@0.164.0': {}

  '@oxc-project/types@0.165.1': {}

  '@oxc-resolver/binding-android-arm-eabi@11.25.1':
    optional: true

  '@oxc-resolver/binding-android-arm64@11.25.1':
    optional: true

  '@oxc-resolver/binding-darwin-arm64@11.25.1':
    optional: true

  '@oxc-resolver/binding-darwin-x64@11.25.1':
    optional: true

  '@oxc-resolver/binding-freebsd-x64@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-arm-gnueabihf@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-arm-musleabihf@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-arm64-gnu@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-arm64-musl@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-ppc64-gnu@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-riscv64-gnu@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-riscv64-musl@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-s390x-gnu@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-x64-gnu@11.25.1':
    optional: true

  '@oxc-resolver/binding-linux-x64-musl@11.25.1':
    optional: true

  '@oxc-resolver/binding-openharmony-arm64@11.25.1':
    optional: true

  '@oxc-resolver/binding-wasm32-wasi@11.25.1':
    dependencies:
      '@emnapi/core': 2.0.0-beta.3
      '@emnapi/runtime': 2.0.0-beta.3
      '@napi-rs/wasm-runtime': 1.3.0(@emnapi/core@2.0.0-beta.3)(@emnapi/runtime@2.0.0-beta.3)
    optional: true

  '@oxc-resolver/binding-win32-arm64-msvc@11.25.1':
    optional: true

  '@oxc-resolver/binding-win32-x64-msvc@11.25.1':
    optional: true

  '@peculiar/asn1-asym-key@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-pkcs8': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-cms@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-x509-attr': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-csr@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-ecc@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-pfx@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-cms': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-pkcs8': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-rsa': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-pkcs8@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-pkcs9@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-cms': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-pfx': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-pkcs8': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-x509-attr': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-rsa@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-schema@3.3.1(asn1js@4.1.0)':
    dependencies:
      '@peculiar/utils': 4.2.0
      asn1js: 4.1.0

  '@peculiar/asn1-x509-attr@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-x509-post-quantum@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-asym-key': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
    transitivePeerDependencies:
      - asn1js

  '@peculiar/asn1-x509@3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/utils': 4.2.0
      asn1js: 4.1.0

  '@peculiar/utils@4.2.0': {}

  '@peculiar/x509@3.2.0(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)':
    dependencies:
      '@peculiar/asn1-cms': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-csr': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-ecc': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-pkcs9': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-rsa': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-schema': 3.3.1(asn1js@4.1.0)
      '@peculiar/asn1-x509': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/asn1-x509-post-quantum': 3.3.1(@peculiar/asn1-schema@3.3.1(asn1js@4.1.0))(asn1js@4.1.0)
      '@peculiar/utils': 4.2.0
      tsyringe: 4.10.0
    transitivePeerDependencies:
      - asn1js

  '@pinojs/redact@0.4.0': {}

  '@protobufjs/aspromise@1.1.2': {}

  '@protobufjs/base64@1.1.2': {}

  '@protobufjs/codegen@2.0.5': {}

  '@protobufjs/eventemitter@1.1.1': {}

  '@protobufjs/fetch@1.1.1':
    dependencies:
      '@protobufjs/aspromise': 1.1.2

  '@protobufjs/float@1.0.2': {}

  '@protobufjs/path@1.1.2': {}

  '@protobufjs/pool@1.1.0': {}

  '@protobufjs/utf8@1.1.2': {}

  '@rolldown/binding-android-arm-eabi@1.6.0':
    optional: true

  '@rolldown/binding-android-arm64@1.6.0':
    optional: true

  '@rolldown/binding-darwin-arm64@1.6.0':
    optional: true

  '@rolldown/binding-darwin-x64@1.6.0':
    optional: true

  '@rolldown/binding-freebsd-x64@1.6.0':
    optional: true

  '@rolldown/binding-linux-arm-gnueabihf@1.6.0':
    optional: true

  '@rolldown/binding-linux-arm64-gnu@1.6.0':
    optional: true

  '@rolldown/binding-linux-arm64-musl@1.6.0':
    optional: true

  '@rolldown/binding-linux-ppc64-gnu@1.6.0':
    optional: true

  '@rolldown/binding-linux-s390x-gnu@1.6.0':
    optional: true

  '@rolldown/binding-linux-x64-gnu@1.6.0':
    optional: true

  '@rolldown/binding-linux-x64-musl@1.6.0':
    optional: true

  '@rolldown/binding-openharmony-arm64@1.6.0':
    optional: true

  '@rolldown/binding-wasm32-wasi@1.6.0':
    dependencies:
      '@oxc-project/types': 0.164.0
    optional: true

  '@rolldown/binding-win32-arm64-msvc@1.6.0':
    optional: true

  '@rolldown/binding-win32-x64-msvc@1.6.0':
    optional: true

  '@rolldown/pluginutils@1.1.2': {}

  '@standard-schema/spec@1.1.0': {}

  '@testcontainers/k3s@12.2.4(bare-buffer@3.7.5)':
    dependencies:
      tar-stream: 3.3.0(bare-buffer@3.7.5)
      testcontainers: 12.2.4(bare-buffer@3.7.5)
    transitivePeerDependencies:
      - bare-abort-controller
      - bare-buffer
      - react-native-b4a
      - supports-color

  '@tybys/wasm-util@0.10.5':
    dependencies:
      tslib: 2.9.1
    optional: true

  '@types/chai@5.2.3':
    dependencies:
      '@types/deep-eql': 4.0.2
      assertion-error: 2.0.1

  '@types/columnify@1.5.4': {}

  '@types/deep-eql@4.0.2': {}

  '@types/docker-modem@3.0.6':
    dependencies:
      '@types/node': 26.6.13
      '@types/ssh2': 1.15.6

  '@types/dockerode@4.0.2':
    dependencies:
      '@types/docker-modem': 3.0.6
      '@types/node': 26.6.13
      '@types/ssh2': 1.15.6

  '@types/estree@1.0.11': {}

  '@types/js-yaml@4.0.9': {}

  '@types/json-schema@7.0.15': {}

  '@types/node@18.19.130':
    dependencies:
      undici-types: 5.26.5

  '@types/node@26.6.13':
    dependencies:
      undici-types: 8.9.0

  '@types/semver@7.8.0': {}

  '@types/split2@4.2.3':
    dependencies:
      '@types/node': 26.6.13

  '@types/ssh2@1.15.6':
    dependencies:
      '@types/node': 18.19.130

  '@types/stream-buffers@3.0.8':
    dependencies:
      '@types/node': 26.6.13

  '@types/which@3.0.5': {}

  '@typescript/typescript-aix-ppc64@7.1.2':
    optional: true

  '@typescript/typescript-android-arm64@7.1.2':
    optional: true

  '@typescript/typescript-darwin-arm64@7.1.2':
    optional: true

  '@typescript/typescript-darwin-x64@7.1.2':
    optional: true

  '@typescript/typescript-freebsd-arm64@7.1.2':
    optional: true

  '@typescript/typescript-freebsd-x64@7.1.2':
    optional: true

  '@typescript/typescript-linux-arm64@7.1.2':
    optional: true

  '@typescript/typescript-linux-arm@7.1.2':
    optional: true

  '@typescript/typescript-linux-loong64@7.1.2':
    optional: true

  '@typescript/typescript-linux-mips64el@7.1.2':
    optional: true

  '@typescript/typescript-linux-ppc64@7.1.2':
    optional: true

  '@typescript/typescript-linux-riscv64@7.1.2':
    optional: true

  '@typescript/typescript-linux-s390x@7.1.2':
    optional: true

  '@typescript/typescript-linux-x64@7.1.2':
    optional: true

  '@typescript/typescript-netbsd-arm64@7.1.2':
    optional: true

  '@typescript/typescript-netbsd-x64@7.1.2':
    optional: true

  '@typescript/typescript-openbsd-arm64@7.1.2':
    optional: true

  '@typescript/typescript-openbsd-x64@7.1.2':
    optional: true

  '@typescript/typescript-sunos-x64@7.1.2':
    optional: true

  '@typescript/typescript-win32-arm64@7.1.2':
    optional: true

  '@typescript/typescript-win32-x64@7.1.2':
    optional: true

  '@vitest/mocker@5.1.2(vite@8.4.6(@types/node@26.6.13)(esbuild@0.28.2)(jiti@2.7.0)(yaml@2.9.1))':
    dependencies:
      '@jridgewell/trace-mapping': 0.3.31
      '@vitest/spy': 5.1.2
      estree-walker: 3.0.3
      magic-string: 1.5.4
    optionalDependencies:
      vite: 8.4.6(@types/node@26.6.13)(esbuild@0.28.2)(jiti@2.7.0)(yaml@2.9.1)

  '@vitest/spy@5.1.2': {}

  agent-base@9.0.2: {}

  ansi-regex@5.0.1: {}

  ansi-styles@4.3.0:
    dependencies:
      color-convert: 2.0.1

  argparse@2.0.1: {}

  argparse@3.0.5: {}

  asn1@0.2.6:
    dependencies:
      safer-buffer: 2.1.2

  asn1js@4.1.0:
    dependencies:
      '@peculiar/utils': 4.2.0

  assertion-error@2.0.1: {}

  async-function@1.0.0: {}

  async-generator-function@1.0.0: {}

  async-lock@1.6.0: {}

  asynckit@0.4.0: {}

  atomic-sleep@1.0.0: {}

  b4a@1.9.2: {}

  bare-buffer@3.7.5: {}

  bare-events@2.10.4: {}

  bare-fs@4.11.0(bare-buffer@3.7.5):
    dependencies:
      bare-events: 2.10.4
      bare-path: 3.1.3
      bare-stream: 2.13.5(bare-buffer@3.7.5)(bare-events@2.10.4)
      bare-url: 2.7.0
    optionalDependencies:
      bare-buffer: 3.7.5
    transitivePeerDependencies:
      - bare-abort-controller
      - react-native-b4a

  bare-path@3.1.3: {}

  bare-stream@2.13.5(bare-buffer@3.7.5)(bare-events@2.10.4):
    dependencies:
      b4a: 1.9.2
      streamx: 2.28.1
      teex: 1.0.1
    optionalDependencies:
      bare-buffer: 3.7.5
      bare-events: 2.10.4
    transitivePeerDependencies:
      - react-native-b4a

  bare-url@2.7.0:
    dependencies:
      bare-buffer: 3.7.5
      bare-path: 3.1.3

  base64-js@1.5.1: {}

  bcrypt-pbkdf@1.0.2:
    dependencies:
      tweetnacl: 0.14.5

  bintrees@1.0.2: {}

  bl@4.1.0:
    dependencies:
      buffer: 5.7.1
      inherits: 2.0.4
      readable-stream: 3.6.2

  buffer@5.7.1:
    dependencies:
      base64-js: 1.5.1
      ieee754: 1.2.1

  buildcheck@0.0.7:
    optional: true

  byline@5.0.0: {}

  call-bind-apply-helpers@1.0.2:
    dependencies:
      es-errors: 1.3.0
      function-bind: 1.1.2

  chai@6.3.0: {}

  chownr@1.1.4: {}

  cliui@8.0.1:
    dependencies:
      string-width: 4.2.3
      strip-ansi: 6.0.1
      wrap-ansi: 7.0.0

  clone@1.0.4: {}

  color-convert@2.0.1:
    dependencies:
      color-name: 1.1.4

  color-name@1.1.4: {}

  columnify@1.6.0:
    dependencies:
      strip-ansi: 6.0.1
      wcwidth: 1.0.1

  combined-stream@1.0.8:
    dependencies:
      delayed-stream: 1.0.0

  commander@15.1.0: {}

  cpu-features@0.0.10:
    dependencies:
      buildcheck: 0.0.7
      nan: 2.31.0
    optional: true

  debug@4.4.3:
    dependencies:
      ms: 2.1.3

  deepmerge-ts@9.0.0: {}

  defaults@1.0.4:
    dependencies:
      clone: 1.0.4

  delayed-stream@1.0.0: {}

  deno@2.9.11:
    optionalDependencies:
      '@deno/darwin-arm64': 2.9.11
      '@deno/darwin-x64': 2.9.11
      '@deno/linux-arm64-glibc': 2.9.11
      '@deno/linux-x64-glibc': 2.9.11
      '@deno/win32-arm64': 2.9.11
      '@deno/win32-x64': 2.9.11

  detect-libc@2.1.2: {}

  docker-compose@1.5.0:
    dependencies:
      yaml: 2.9.1

  docker-modem@5.0.7:
    dependencies:
      debug: 4.4.3
      readable-stream: 3.6.2
      split-ca: 1.0.1
      ssh2: 1.17.0
    transitivePeerDependencies:
      - supports-color

  dockerode@5.0.1:
    dependencies:
      '@balena/dockerignore': 1.0.2
      '@grpc/grpc-js': 1.14.7
      '@grpc/proto-loader': 0.7.15
      docker-modem: 5.0.7
      protobufjs: 7.6.6
      tar-fs: 2.1.6
    transitivePeerDependencies:
      - supports-color

  dunder-proto@1.0.1:
    dependencies:
      call-bind-apply-helpers: 1.0.2
      es-errors: 1.3.0
      gopd: 1.2.0

  emoji-regex@8.0.0: {}

  end-of-stream@1.4.5:
    dependencies:
      once: 1.4.0

  env-paths@5.0.0:
    dependencies:
      is-safe-filename: 0.1.1

  es-define-property@1.0.3: {}

  es-errors@1.3.0: {}

  es-module-lexer@2.3.2: {}

  es-object-atoms@1.1.2:
    dependencies:
      es-errors: 1.3.0

  es-set-tostringtag@2.1.1:
    dependencies:
      es-errors: 1.3.0
      get-intrinsic: 1.3.3
      has-tostringtag: 1.0.2
      hasown: 2.0.4

  esbuild@0.28.2:
    optionalDependencies:
      '@esbuild/aix-ppc64': 0.28.2
      '@esbuild/android-arm': 0.28.2
      '@esbuild/android-arm64': 0.28.2
      '@esbuild/android-x64': 0.28.2
      '@esbuild/darwin-arm64': 0.28.2
      '@esbuild/darwin-x64': 0.28.2
      '@esbuild/freebsd-arm64': 0.28.2
      '@esbuild/freebsd-x64': 0.28.2
      '@esbuild/linux-arm': 0.28.2
      '@esbuild/linux-arm64': 0.28.2
      '@esbuild/linux-ia32': 0.28.2
      '@esbuild/linux-loong64': 0.28.2
      '@esbuild/linux-mips64el': 0.28.2
      '@esbuild/linux-ppc64': 0.28.2
      '@esbuild/linux-riscv64': 0.28.2
      '@esbuild/linux-s390x': 0.28.2
      '@esbuild/linux-x64': 0.28.2
      '@esbuild/netbsd-arm64': 0.28.2
      '@esbuild/netbsd-x64': 0.28.2
      '@esbuild/openbsd-arm64': 0.28.2
      '@esbuild/openbsd-x64': 0.28.2
      '@esbuild/openharmony-arm64': 0.28.2
      '@esbuild/sunos-x64': 0.28.2
      '@esbuild/win32-arm64': 0.28.2
      '@esbuild/win32-ia32': 0.28.2
      '@esbuild/win32-x64': 0.28.2

  escalade@3.2.0: {}

  estree-walker@3.0.3:
    dependencies:
      '@types/estree': 1.0.11

  events-universal@1.0.1:
    dependencies:
      bare-events: 2.10.4
    transitivePeerDependencies:
      - bare-abort-controller

  expect-type@1.5.0: {}

  fast-check@5.0.1:
    dependencies:
      pure-rand: 8.4.2

  fast-fifo@1.3.2: {}

  fast-json-patch@3.2.2: {}

  fastest-levenshtein@1.0.16: {}

  fd-package-json@2.0.0:
    dependencies:
      walk-up-path: 4.0.0

  fdir@6.5.0(picomatch@4.0.7):
    optionalDependencies:
      picomatch: 4.0.7

  form-data@4.0.7:
    dependencies:
      asynckit: 0.4.0
      combined-stream: 1.0.8
      es-set-tostringtag: 2.1.1
      hasown: 2.0.4
      mime-types: 2.1.35

  formatly@0.16.2:
    dependencies:
      fd-package-json: 2.0.0
      package-manager-detector: 1.11.0
      parse-standard-args: 0.7.0
      tinyexec: 1.6.0
      zod: 4.7.4

  fs-constants@1.0.0: {}

  fsevents@2.3.3:
    optional: true

  function-bind@1.1.2: {}

  generator-function@2.0.1: {}

  get-caller-file@2.0.5: {}

  get-intrinsic@1.3.3:
    dependencies:
      async-function: 1.0.0
      async-generator-function: 1.0.0
      call-bind-apply-helpers: 1.0.2
      es-define-property: 1.0.3
      es-errors: 1.3.0
      es-object-atoms: 1.1.2
      function-bind: 1.1.2
      generator-function: 2.0.1
      get-proto: 1.0.1
      gopd: 1.2.0
      has-symbols: 1.1.0
      hasown: 2.0.4
      math-intrinsics: 1.1.0

  get-port@5.1.1: {}

  get-proto@1.0.1:
    dependencies:
      dunder-proto: 1.0.1
      es-object-atoms: 1.1.2

  get-tsconfig@4.14.8:
    dependencies:
      resolve-pkg-maps: 1.0.0

  globster@1.2.0:
    dependencies:
      picomatch: 4.0.7

  gopd@1.2.0: {}

  graceful-fs@4.2.12: {}

  has-symbols@1.1.0: {}

  has-tostringtag@1.0.2:
    dependencies:
      has-symbols: 1.1.0

  hasown@2.0.4:
    dependencies:
      function-bind: 1.1.2

  hono@5.0.10: {}

  hpagent@1.2.0: {}

  http-parser-js@0.5.11: {}

  ieee754@1.2.1: {}

  inherits@2.0.4: {}

  ip-address@10.7.9: {}

  is-fullwidth-code-point@3.0.0: {}

  is-network-error@1.3.2: {}

  is-safe-filename@0.1.1: {}

  isexe@4.0.0: {}

  isomorphic-ws@5.0.0(ws@8.23.4):
    dependencies:
      ws: 8.23.4

  jiti@2.7.0: {}

  jose@6.3.3: {}

  js-yaml@4.4.2:
    dependencies:
      argparse: 2.0.1

  js-yaml@5.7.1:
    dependencies:
      argparse: 3.0.5

  json-schema-to-typescript@18.2.0:
    dependencies:
      '@types/json-schema': 7.0.15
      js-yaml: 5.7.1
      minimist: 1.2.8
      tinyglobby: 0.2.17

  knip@6.63.0:
    dependencies:
      formatly: 0.16.2
      get-tsconfig: 4.14.8
      globster: 1.2.0
      jiti: 2.7.0
      oxc-parser: 0.165.1
      oxc-resolver: 11.25.1
      picomatch: 4.0.7
      smol-toml: 1.9.1
      strip-json-comments: 5.0.3
      unbash: 6.0.6
      yaml: 2.9.1

  lightningcss-android-arm64@1.33.0:
    optional: true

  lightningcss-darwin-arm64@1.33.0:
    optional: true

  lightningcss-darwin-x64@1.33.0:
    optional: true

  lightningcss-freebsd-x64@1.33.0:
    optional: true

  lightningcss-linux-arm-gnueabihf@1.33.0:
    optional: true

  lightningcss-linux-arm64-gnu@1.33.0:
    optional: true

  lightningcss-linux-arm64-musl@1.33.0:
    optional: true

  lightningcss-linux-x64-gnu@1.33.0:
    optional: true

  lightningcss-linux-x64-musl@1.33.0:
    optional: true

  lightningcss-win32-arm64-msvc@1.33.0:
    optional: true

  lightningcss-win32-x64-msvc@1.33.0:
    optional: true

  lightningcss@1.33.0:
    dependencies:
      detect-libc: 2.1.2
    optionalDependencies:
      lightningcss-android-arm64: 1.33.0
      lightningcss-darwin-arm64: 1.33.0
      lightningcss-darwin-x64: 1.33.0
      lightningcss-freebsd-x64: 1.33.0
      lightningcss-linux-arm-gnueabihf: 1.33.0
      lightningcss-linux-arm64-gnu: 1.33.0
      lightningcss-linux-arm64-musl: 1.33.0
      lightningcss-linux-x64-gnu: 1.33.0
      lightningcss-linux-x64-musl: 1.33.0
      lightningcss-win32-arm64-msvc: 1.33.0
      lightningcss-win32-x64-msvc: 1.33.0

  limiter@4.1.0: {}

  lodash.camelcase@4.3.0: {}

  long@5.3.2: {}

  lru-cache@11.6.12: {}

  magic-string@1.5.4:
    dependencies:
      '@jridgewell/sourcemap-codec': 1.6.0

  math-intrinsics@1.1.0: {}

  mime-db@1.52.0: {}

  mime-types@2.1.35:
    dependencies:
      mime-db: 1.52.0

  minimist@1.2.8: {}

  mkdirp-classic@0.5.3: {}

  mkdirp@3.0.1: {}

  ms@2.1.3: {}

  nan@2.31.0:
    optional: true

  nanoid@3.3.20: {}

  napi-windows-process-start-time@0.1.0:
    optional: true

  oauth4webapi@3.8.11: {}

  obug@3.0.0: {}

  on-exit-leak-free@2.1.2: {}

  once@1.4.0:
    dependencies:
      wrappy: 1.0.2

  openid-client@6.9.1:
    dependencies:
      jose: 6.3.3
      oauth4webapi: 3.8.11

  oxc-parser@0.165.1:
    dependencies:
      '@oxc-project/types': 0.165.1
    optionalDependencies:
      '@oxc-parser/binding-android-arm-eabi': 0.165.1
      '@oxc-parser/binding-android-arm64': 0.165.1
      '@oxc-parser/binding-darwin-arm64': 0.165.1
      '@oxc-parser/binding-darwin-x64': 0.165.1
      '@oxc-parser/binding-freebsd-x64': 0.165.1
      '@oxc-parser/binding-linux-arm-gnueabihf': 0.165.1
      '@oxc-parser/binding-linux-arm-musleabihf': 0.165.1
      '@oxc-parser/binding-linux-arm64-gnu': 0.165.1
      '@oxc-parser/binding-linux-arm64-musl': 0.165.1
      '@oxc-parser/binding-linux-ppc64-gnu': 0.165.1
      '@oxc-parser/binding-linux-riscv64-gnu': 0.165.1
      '@oxc-parser/binding-linux-riscv64-musl': 0.165.1
      '@oxc-parser/binding-linux-s390x-gnu': 0.165.1
      '@oxc-parser/binding-linux-x64-gnu': 0.165.1
      '@oxc-parser/binding-linux-x64-musl': 0.165.1
      '@oxc-parser/binding-openharmony-arm64': 0.165.1
      '@oxc-parser/binding-win32-arm64-msvc': 0.165.1
      '@oxc-parser/binding-win32-ia32-msvc': 0.165.1
      '@oxc-parser/binding-win32-x64-msvc': 0.165.1

  oxc-resolver@11.25.1:
    optionalDependencies:
      '@oxc-resolver/binding-android-arm-eabi': 11.25.1
      '@oxc-resolver/binding-android-arm64': 11.25.1
      '@oxc-resolver/binding-darwin-arm64': 11.25.1
      '@oxc-resolver/binding-darwin-x64': 11.25.1
      '@oxc-resolver/binding-freebsd-x64': 11.25.1
      '@oxc-resolver/binding-linux-arm-gnueabihf': 11.25.1
      '@oxc-resolver/binding-linux-arm-musleabihf': 11.25.1
      '@oxc-resolver/binding-linux-arm64-gnu': 11.25.1
      '@oxc-resolver/binding-linux-arm64-musl': 11.25.1
      '@oxc-resolver/binding-linux-ppc64-gnu': 11.25.1
      '@oxc-resolver/binding-linux-riscv64-gnu': 11.25.1
      '@oxc-resolver/binding-linux-riscv64-musl': 11.25.1
      '@oxc-resolver/binding-linux-s390x-gnu': 11.25.1
      '@oxc-resolver/binding-linux-x64-gnu': 11.25.1
      '@oxc-resolver/binding-linux-x64-musl': 11.25.1
      '@oxc-resolver/binding-openharmony-arm64': 11.25.1
      '@oxc-resolver/binding-wasm32-wasi': 11.25.1
      '@oxc-resolver/binding-win32-arm64-msvc': 11.25.1
      '@oxc-resolver/binding-win32-x64-msvc': 11.25.1

  p-debounce@6.0.0: {}

  p-limit@7.3.3:
    dependencies:
      yocto-queue: 1.2.2

  p-map@7.1.2: {}

  p-retry@9.0.0:
    dependencies:
      is-network-error: 1.3.2

  p-timeout@8.1.0: {}

  package-manager-detector@1.11.0: {}

  parse-standard-args@0.7.0:
    dependencies:
      '@standard-schema/spec': 1.1.0

  picocolors@1.1.1: {}

  picomatch@4.0.7: {}

  pino-abstract-transport@3.0.0:
    dependencies:
      split2: 4.2.0

  pino-std-serializers@7.1.0: {}

  pino@10.4.0:
    dependencies:
      '@pinojs/redact': 0.4.0
      atomic-sleep: 1.0.0
      on-exit-leak-free: 2.1.2
      pino-abstract-transport: 3.0.0
      pino-std-serializers: 7.1.0
      process-warning: 5.1.1
      quick-format-unescaped: 4.0.4
      real-require: 1.0.0
      safe-stable-stringify: 2.5.0
      sonic-boom: 4.2.1
      thread-stream: 4.2.1

  playwright-core@1.66.1: {}

  postcss@8.5.36:
    dependencies:
      nanoid: 3.3.20
      picocolors: 1.1.1
      source-map-js: 1.3.0

  process-warning@5.1.1: {}

  prom-client@15.1.3:
    dependencies:
      '@opentelemetry/api': 1.10.0
      tdigest: 0.1.3

  proper-lockfile@4.1.2:
    dependencies:
      graceful-fs: 4.2.12
      retry: 0.12.0
      signal-exit: 3.0.7

  properties-reader@3.0.1:
    dependencies:
      '@kwsites/file-exists': 1.1.1
      mkdirp: 3.0.1
    transitivePeerDependencies:
      - supports-color

  protobufjs@7.6.6:
    dependencies:
      '@protobufjs/aspromise': 1.1.2
      '@protobufjs/base64': 1.1.2
      '@protobufjs/codegen': 2.0.5
      '@protobufjs/eventemitter': 1.1.1
      '@protobufjs/fetch': 1.1.1
      '@protobufjs/float': 1.0.2
      '@protobufjs/path': 1.1.2
      '@protobufjs/pool': 1.1.0
      '@protobufjs/utf8': 1.1.2
      '@types/node': 26.6.13
      long: 5.3.2

  pump@3.0.4:
    dependencies:
      end-of-stream: 1.4.5
      once: 1.4.0

  pure-rand@8.4.2: {}

  quick-format-unescaped@4.0.4: {}

  re2js@2.14.0: {}

  readable-stream@3.6.2:
    dependencies:
      inherits: 2.0.4
      string_decoder: 1.4.0
      util-deprecate: 1.0.2

  real-require@1.0.0: {}

  reflect-metadata@0.2.2: {}

  require-directory@2.1.1: {}

  resolve-pkg-maps@1.0.0: {}

  retry@0.12.0: {}

  rfc4648@1.5.4: {}

  rolldown@1.6.0:
    dependencies:
      '@oxc-project/types': 0.164.0
      '@rolldown/pluginutils': 1.1.2
    optionalDependencies:
      '@rolldown/binding-android-arm-eabi': 1.6.0
      '@rolldown/binding-android-arm64': 1.6.0
      '@rolldown/binding-darwin-arm64': 1.6.0
      '@rolldown/binding-darwin-x64': 1.6.0
      '@rolldown/binding-freebsd-x64': 1.6.0
      '@rolldown/binding-linux-arm-gnueabihf': 1.6.0
      '@rolldown/binding-linux-arm64-gnu': 1.6.0
      '@rolldown/binding-linux-arm64-musl': 1.6.0
      '@rolldown/binding-linux-ppc64-gnu': 1.6.0
      '@rolldown/binding-linux-s390x-gnu': 1.6.0
      '@rolldown/binding-linux-x64-gnu': 1.6.0
      '@rolldown/binding-linux-x64-musl': 1.6.0
      '@rolldown/binding-openharmony-arm64': 1.6.0
      '@rolldown/binding-wasm32-wasi': 1.6.0
      '@rolldown/binding-win32-arm64-msvc': 1.6.0
      '@rolldown/binding-win32-x64-msvc': 1.6.0

  safe-buffer@5.2.1: {}

  safe-stable-stringify@2.5.0: {}

  safer-buffer@2.1.2: {}

  semver@7.8.6: {}

  shell-quote@1.12.1: {}

  signal-exit@3.0.7: {}

  smart-buffer@4.2.0: {}

  smol-toml@1.9.1: {}

  socks-proxy-agent@10.1.2:
    dependencies:
      agent-base: 9.0.2
      debug: 4.4.3
      socks: 2.8.11
    transitivePeerDependencies:
      - supports-color

  socks@2.8.11:
    dependencies:
      ip-address: 10.7.9
      smart-buffer: 4.2.0

  sonic-boom@4.2.1:
    dependencies:
      atomic-sleep: 1.0.0

  source-map-js@1.3.0: {}

  split-ca@1.0.1: {}

  split2@4.2.0: {}

  ssh2@1.17.0:
    dependencies:
      asn1: 0.2.6
      bcrypt-pbkdf: 1.0.2
    optionalDependencies:
      cpu-features: 0.0.10
      nan: 2.31.0

  std-env@4.3.0: {}

  stream-buffers@3.0.3: {}

  streamx@2.28.1:
    dependencies:
      events-universal: 1.0.1
      fast-fifo: 1.3.2
      text-decoder: 1.2.7
    transitivePeerDependencies:
      - bare-abort-controller
      - react-native-b4a

  string-width@4.2.3:
    dependencies:
      emoji-regex: 8.0.0
      is-fullwidth-code-point: 3.0.0
      strip-ansi: 6.0.1

  string_decoder@1.4.0:
    dependencies:
      safe-buffer: 5.2.1

  strip-ansi@6.0.1:
    dependencies:
      ansi-regex: 5.0.1

  strip-json-comments@5.0.3: {}

  tar-fs@2.1.6:
    dependencies:
      chownr: 1.1.4
      mkdirp-classic: 0.5.3
      pump: 3.0.4
      tar-stream: 2.2.0

  tar-fs@3.1.5(bare-buffer@3.7.5):
    dependencies:
      pump: 3.0.4
      tar-stream: 3.3.0(bare-buffer@3.7.5)
    optionalDependencies:
      bare-fs: 4.11.0(bare-buffer@3.7.5)
      bare-path: 3.1.3
    transitivePeerDependencies:
      - bare-abort-controller
      - bare-buffer
      - react-native-b4a

  tar-stream@2.2.0:
    dependencies:
      bl: 4.1.0
      end-of-stream: 1.4.5
      fs-constants: 1.0.0
      inherits: 2.0.4
      readable-stream: 3.6.2

  tar-stream@3.3.0(bare-buffer@3.7.5):
    dependencies:
      b4a: 1.9.2
      bare-fs: 4.11.0(bare-buffer@3.7.5)
      fast-fifo: 1.3.2
      streamx: 2.28.1
    transitivePeerDependencies:
      - bare-abort-controller
      - bare-buffer
      - react-native-b4a

  tdigest@0.1.3:
    dependencies:
      bintrees: 1.0.2

  teex@1.0.1:
    dependencies:
      streamx: 2.28.1
    transitivePeerDependencies:
      - bare-abort-controller
      - react-native-b4a

  testcontainers@12.2.4(bare-buffer@3.7.5):
    dependencies:
      '@balena/dockerignore': 1.0.2
      '@types/dockerode': 4.0.2
      async-lock: 1.6.0
      byline: 5.0.0
      debug: 4.4.3
      docker-compose: 1.5.0
      dockerode: 5.0.1
      get-port: 5.1.1
      proper-lockfile: 4.1.2
      properties-reader: 3.0.1
      ssh2: 1.17.0
      tar-fs: 3.1.5(bare-buffer@3.7.5)
      tar-stream: 3.3.0(bare-buffer@3.7.5)
      tmp: 0.2.7
      undici: 8.14.1
    transitivePeerDependencies:
      - bare-abort-controller
      - bare-buffer
      - react-native-b4a
      - supports-color

  text-decoder@1.2.7:
    dependencies:
      b4a: 1.9.2
    transitivePeerDependencies:
      - react-native-b4a

  thread-stream@4.2.1:
    dependencies:
      real-require: 1.0.0

  tinybench@6.2.7: {}

  tinyexec@1.6.0: {}

  tinyglobby@0.2.17:
    dependencies:
      fdir: 6.5.0(picomatch@4.0.7)
      picomatch: 4.0.7

  tmp@0.2.7: {}

  tslib@1.14.1: {}

  tslib@2.9.1:
    optional: true

  tsyringe@4.10.0:
    dependencies:
      tslib: 1.14.1

  tweetnacl@0.14.5: {}

  tweetnacl@1.0.3: {}

  typescript@7.1.2:
    optionalDependencies:
      '@typescript/typescript-aix-ppc64': 7.1.2
      '@typescript/typescript-android-arm64': 7.1.2
      '@typescript/typescript-darwin-arm64': 7.1.2
      '@typescript/typescript-darwin-x64': 7.1.2
      '@typescript/typescript-freebsd-arm64': 7.1.2
      '@typescript/typescript-freebsd-x64': 7.1.2
      '@typescript/typescript-linux-arm': 7.1.2
      '@typescript/typescript-linux-arm64': 7.1.2
      '@typescript/typescript-linux-loong64': 7.1.2
      '@typescript/typescript-linux-mips64el': 7.1.2
      '@typescript/typescript-linux-ppc64': 7.1.2
      '@typescript/typescript-linux-riscv64': 7.1.2
      '@typescript/typescript-linux-s390x': 7.1.2
      '@typescript/typescript-linux-x64': 7.1.2
      '@typescript/typescript-netbsd-arm64': 7.1.2
      '@typescript/typescript-netbsd-x64': 7.1.2
      '@typescript/typescript-openbsd-arm64': 7.1.2
      '@typescript/typescript-openbsd-x64': 7.1.2
      '@typescript/typescript-sunos-x64': 7.1.2
      '@typescript/typescript-win32-arm64': 7.1.2
      '@typescript/typescript-win32-x64': 7.1.2

  unbash@6.0.6: {}

  undici-types@5.26.5: {}

  undici-types@8.9.0: {}

  undici@8.14.1: {}

  util-deprecate@1.0.2: {}

  vite@8.4.6(@types/node@26.6.13)(esbuild@0.28.2)(jiti@2.7.0)(yaml@2.9.1):
    dependencies:
      lightningcss: 1.33.0
      picomatch: 4.0.7
      postcss: 8.5.36
      rolldown: 1.6.0
      tinyglobby: 0.2.17
    optionalDependencies:
      '@types/node': 26.6.13
      esbuild: 0.28.2
      fsevents: 2.3.3
      jiti: 2.7.0
      napi-windows-process-start-time: 0.1.0
      yaml: 2.9.1

  vitest@5.1.2(@opentelemetry/api@1.10.0)(@types/node@26.6.13)(vite@8.4.6(@types/node@26.6.13)(esbuild@0.28.2)(jiti@2.7.0)(yaml@2.9.1)):
    dependencies:
      '@types/chai': 5.2.3
      '@vitest/mocker': 5.1.2(vite@8.4.6(@types/node@26.6.13)(esbuild@0.28.2)(jiti@2.7.0)(yaml@2.9.1))
      chai: 6.3.0
      es-module-lexer: 2.3.2
      expect-type: 1.5.0
      magic-string: 1.5.4
      obug: 3.0.0
      picomatch: 4.0.7
      std-env: 4.3.0
      tinybench: 6.2.7
      tinyexec: 1.6.0
      tinyglobby: 0.2.17
      vite: 8.4.6(@types/node@26.6.13)(esbuild@0.28.2)(jiti@2.7.0)(yaml@2.9.1)
      why-is-node-running: 3.2.1
    optionalDependencies:
      '@opentelemetry/api': 1.10.0
      '@types/node': 26.6.13
    transitivePeerDependencies:
      - msw

  walk-up-path@4.0.0: {}

  wcwidth@1.0.1:
    dependencies:
      defaults: 1.0.4

  which@7.0.0:
    dependencies:
      isexe: 4.0.0

  why-is-node-running@3.2.1: {}

  wrap-ansi@7.0.0:
    dependencies:
      ansi-styles: 4.3.0
      string-width: 4.2.3
      strip-ansi: 6.0.1

  wrappy@1.0.2: {}

  ws@8.23.4: {}

  y18n@5.0.8: {}

  yaml@2.9.1: {}

  yargs-parser@21.1.1: {}

  yargs@17.7.3:
    dependencies:
      cliui: 8.0.1
      escalade: 3.2.0
      get-caller-file: 2.0.5
      require-directory: 2.1.1
      string-width: 4.2.3
      y18n: 5.0.8
      yargs-parser: 21.1.1

  yocto-queue@1.2.2: {}

  zod@4.7.4: {}
