import { auditSettings } from "@classgate/audit-publisher";
import { setting } from "@classgate/config";
import { jobKindSchema } from "@classgate/policy";
import { failoverSettings, sourceSettings } from "@classgate/policy-source";
import { httpsSettings } from "@classgate/service-host";
import * as z from "zod";

export const namespaceSettings = {
  selfService: setting.flag().default(false),
  memberGroups: setting.list(z.string()).default(["projectcapsule.dev"]),
  reservedKeys: setting
    .list(z.string())
    .default(["pod-security.kubernetes.io/*", "scheduler.alpha.kubernetes.io/*", "classgate.dev/*"]),
};

export const settings = {
  ...auditSettings,
  port: httpsSettings.port,
  jobKinds: setting.list(jobKindSchema).optional(),
  ...sourceSettings,
  ...namespaceSettings,
  clientCaFile: setting.file().optional(),
  answerPods: setting.flag().default(false),
  namespace: z.string().default("classgate"),
  podIp: z.union([z.ipv4(), z.ipv6()], "must be an IP address").optional(),
  maxStaleness: failoverSettings.maxStaleness,
  contact: z.string().optional(),
  besideCapsule: setting.flag().default(false),
  clusterQueues: setting.flag().default(false),
  debug: setting.flag().default(false),
};
