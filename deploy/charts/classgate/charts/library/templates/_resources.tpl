{{/* Written by `npm run generate` from packages/charts. */}}

{{- define "classgate.policyResources" -}}
- {"group":"capsule.clastix.io","resource":"tenants"}
- {"group":"","resource":"namespaces"}
- {"group":"classgate.dev","resource":"classpolicies"}
- {"group":"classgate.dev","resource":"classgrants"}
- {"group":"classgate.dev","resource":"classquotas"}
- {"group":"classgate.dev","resource":"classdefinitions"}
- {"group":"scheduling.k8s.io","resource":"priorityclasses"}
- {"group":"node.k8s.io","resource":"runtimeclasses"}
- {"group":"storage.k8s.io","resource":"storageclasses"}
- {"group":"networking.k8s.io","resource":"ingressclasses"}
- {"group":"gateway.networking.k8s.io","resource":"gatewayclasses"}
- {"group":"resource.k8s.io","resource":"deviceclasses"}
- {"group":"kueue.x-k8s.io","resource":"workloadpriorityclasses"}
- {"group":"storage.k8s.io","resource":"volumeattributesclasses"}
{{- end }}

{{- define "classgate.governedResources" -}}
- {"group":"","resource":"pods"}
- {"group":"scheduling.k8s.io","resource":"podgroups"}
- {"group":"scheduling.k8s.io","resource":"compositepodgroups"}
- {"group":"","resource":"persistentvolumeclaims"}
- {"group":"networking.k8s.io","resource":"ingresses"}
- {"group":"gateway.networking.k8s.io","resource":"gateways"}
- {"group":"resource.k8s.io","resource":"resourceclaims"}
- {"group":"resource.k8s.io","resource":"resourceclaimtemplates"}
- {"group":"","resource":"services"}
- {"group":"apps","resource":"deployments"}
- {"group":"apps","resource":"statefulsets"}
- {"group":"apps","resource":"daemonsets"}
- {"group":"apps","resource":"replicasets"}
- {"group":"","resource":"replicationcontrollers"}
- {"group":"batch","resource":"jobs"}
- {"group":"batch","resource":"cronjobs"}
- {"group":"jobset.x-k8s.io","resource":"jobsets"}
- {"group":"ray.io","resource":"rayjobs"}
- {"group":"ray.io","resource":"rayclusters"}
- {"group":"ray.io","resource":"rayservices"}
- {"group":"leaderworkerset.x-k8s.io","resource":"leaderworkersets"}
- {"group":"disaggregatedset.x-k8s.io","resource":"disaggregatedsets"}
- {"group":"sparkoperator.k8s.io","resource":"sparkapplications"}
- {"group":"kubeflow.org","resource":"jaxjobs"}
- {"group":"kubeflow.org","resource":"paddlejobs"}
- {"group":"kubeflow.org","resource":"tfjobs"}
- {"group":"kubeflow.org","resource":"xgboostjobs"}
- {"group":"kubeflow.org","resource":"pytorchjobs"}
- {"group":"kubeflow.org","resource":"mpijobs"}
{{- end }}
