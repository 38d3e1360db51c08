# The permissions of each identity. NATS checks the subject of a message, but neither its reply subject nor a consumer's
# delivery subject. So each identity has an account of its own, and only what is imported here crosses between them.
#
#   stream     the stream that it owns
#   subjects   what it publishes to that stream
#   serves     requests that it serves
#   reads      streams that it may read with pull consumers, by owner
#   calls      subjects that it may send requests or events to, by owner
#   acks       whether it may acknowledge what it reads
#   private    a file that lists the consumers of its stream that no reader may access
watcher:
  stream: CLASSGATE_CHANGES
  subjects: [classgate.change.>]
  serves: [classgate.read]
policy-cache:
  stream: KV_classgate
  subjects: [$KV.classgate.>]
  serves: [classgate.lookup, classgate.edit]
  reads: [watcher]
  calls:
    watcher: [classgate.read]
    audit: [classgate.audit.policy.>, classgate.audit.gap.>]
admission:
  reads: [policy-cache]
  calls:
    policy-cache: [classgate.lookup, classgate.edit]
    audit: [classgate.audit.decision.>, classgate.audit.gap.>]
catalog:
  reads: [policy-cache]
  calls:
    policy-cache: [classgate.lookup]
audit:
  stream: CLASSGATE_AUDIT
  subjects: [classgate.audit.gap.>, classgate.audit.preemption.>]
  private: files/sinks.json
  acks: true
  reads: [policy-cache]
subscriber:
  reads: [audit]
