# The only template of a chart. After it is installed, Helm 4 applies a bare Namespace for any other release that is
# installed with `-n oil-i --create-namespace`. Both use the field manager "helm", so that removes the label.
# Expected: Helm prints a warning that the namespace leaves its tenant.
apiVersion: v1
kind: Namespace
metadata: { name: oil-i, labels: { capsule.clastix.io/tenant: oil } }
