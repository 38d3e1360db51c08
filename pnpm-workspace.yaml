packages:
  - packages/*
  - services/*
  - e2e
  - bench

overrides:
  # One copy of the core. Before 3.5, a connection reset during the TLS upgrade ends the process.
  "@nats-io/nats-core": ^3.5.0

update:
  # js-yaml 5 refuses brackets that are indented as kubectl allows and as stored Tenants may be, and cannot stream a List.
  ignoreDeps: [js-yaml]
