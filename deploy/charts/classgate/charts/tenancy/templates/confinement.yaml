{{- /*
Present even without self-service: when that is switched on, the policy is then enforced before the RBAC permissions exist.
Observe mode does not relax it.
*/}}
{{- if not .Values.global.besideCapsule }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: classgate-tenancy
  labels: {{- include "classgate.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: [v1]
        resources: [rolebindings]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: by-tenancy
      {{- /* Admission's account does the work under global.compact. Naming both leaves no gap while that changes. */}}
      {{- $prefix := printf "system:serviceaccount:%s:classgate-" .Release.Namespace }}
      expression: request.userInfo.username in {{ list (print $prefix "tenancy") (print $prefix "admission") | toJson }}
  variables:
    - name: deleting
      expression: request.operation == "DELETE"
    - name: binding
      expression: 'variables.deleting ? oldObject : object'
    - name: marked
      expression: variables.binding.metadata.?labels["app.kubernetes.io/managed-by"].orValue("") == "classgate"
    - name: inTenant
      expression: >-
        has(namespaceObject.metadata.labels)
        && {{ quote .Values.global.tenantLabel }} in namespaceObject.metadata.labels
        && !(request.namespace in {{ include "classgate.excludedNamespaces" . }})
  validations:
    # Its own bindings must be deletable when a namespace leaves its tenant.
    - expression: variables.inTenant || (variables.deleting && variables.marked)
      reason: Forbidden
      message: Classgate manages RoleBindings only in tenant namespaces
    - expression: variables.binding.metadata.name.startsWith("classgate-") && (variables.deleting || variables.marked)
      reason: Forbidden
      message: Classgate manages only RoleBindings named classgate-* and labelled as managed by it
    - expression: >-
        variables.deleting
        || (object.roleRef.kind == "ClusterRole" && object.roleRef.name in {{ toJson .Values.global.selfService.roles }})
      reason: Forbidden
      message: Classgate binds only the ClusterRoles in global.selfService.roles
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: classgate-tenancy
  labels: {{- include "classgate.labels" . | nindent 4 }}
spec:
  policyName: classgate-tenancy
  validationActions: [Deny]
{{- end }}
