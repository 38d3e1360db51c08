# In a kro definition any field may be an expression in a string. `check` warns that it cannot evaluate it.
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: classgate.dev/v1alpha1
kind: ClassPolicy
metadata: {name: baseline}
spec:
  namespaceSelector: {}
  storageClasses: {allowed: [standard]}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: site, namespace: app}
spec:
  resources:
    - id: web
      template:
        apiVersion: apps/v1
        kind: Deployment
        spec:
          template:
            spec:
              volumes: ${schema.spec.volumes}
              containers: [{name: web, image: example.com/web}]
