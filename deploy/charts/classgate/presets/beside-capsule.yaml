# Capsule keeps its CRD, its namespaces and Tenant status. Classgate only governs classes.
global:
  besideCapsule: true
