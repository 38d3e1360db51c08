# Without Capsule: Classgate installs the Tenant CRD, and owners create their own namespaces.
global:
  selfService:
    enabled: true
