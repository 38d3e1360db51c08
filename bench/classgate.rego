# The benchmark's policy for OPA: set a pod's default PriorityClass from its tenant, and validate the class that it names.
package classgate

pod := input.request.object

rule := data.tenants[data.namespaces[input.request.namespace]]

review(response) := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": object.union({"uid": input.request.uid}, response),
}

typed if {
	some entry in pod.metadata.managedFields
	entry.fieldsV1["f:spec"]["f:priorityClassName"]
}

needs_default if not pod.spec.priorityClassName

needs_default if {
	data.classes[pod.spec.priorityClassName].globalDefault
	not typed
}

patch := [
	{"op": "add", "path": "/spec/priorityClassName", "value": rule["default"]},
	{"op": "remove", "path": "/spec/priority"},
	{"op": "remove", "path": "/spec/preemptionPolicy"},
]

mutate := review({"allowed": true, "patchType": "JSONPatch", "patch": base64.encode(json.marshal(patch))}) if {
	needs_default
	data.classes[rule["default"]]
} else := review({"allowed": true})

allowed if not pod.spec.priorityClassName

allowed if pod.spec.priorityClassName == rule["default"]

allowed if pod.spec.priorityClassName in rule.allowed

allowed if regex.match(rule.allowedRegex, pod.spec.priorityClassName)

validate := review({"allowed": true}) if {
	rule
	allowed
} else := review({"allowed": false, "status": {"code": 403, "message": "this PriorityClass is not allowed"}})
