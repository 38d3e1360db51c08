# The class name is not well-formed Unicode, so saving is denied.
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: odd
  annotations:
    classgate.dev/classes: '{"storageClasses":{"allowed":["fast\ud83d"]}}'
spec: {}
