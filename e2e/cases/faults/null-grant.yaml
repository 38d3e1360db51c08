# serviceAccounts and expires have no value. Saving is denied, since their absence would widen the grant.
apiVersion: classgate.dev/v1alpha1
kind: ClassGrant
metadata:
  name: launch
spec:
  namespaces: [dev]
  serviceAccounts:
  #  - checkout
  priorityClasses: [platinum]
  expires:
  reason: Launch week
