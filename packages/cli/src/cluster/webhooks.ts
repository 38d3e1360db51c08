import { getCollectionPath, hasStatus, ignoreStatus, type KubeClient, type KubeObject } from "@classgate/kube";
import { asObject, asString } from "@classgate/policy";
import {
  CONFIGURATION_NAMES,
  type Configuration,
  getConfigurationApi,
  isDisabled,
  type Stage,
} from "@classgate/routes";
import type { InstallationFlags } from "../flags.ts";
import { DEFAULT_INSTALLATION, type Installation, parseInstallation } from "../installation.ts";
import { printWarning } from "../terminal/print.ts";
import { getObject } from "./cluster.ts";

export type WebhookConfiguration = KubeObject & Configuration;

/** Returns the namespace of the Service that `configuration` calls. */
export function getInstallationNamespace(configuration: WebhookConfiguration | undefined): string {
  const { service } = asObject(configuration?.webhooks?.[0]?.clientConfig);
  return asString(asObject(service).namespace) || "classgate";
}

export const ADMISSION_API = { group: "admissionregistration.k8s.io", versions: ["v1"] };

/** Returns the configurations of `type`, the active one first. There are two if a change of mode was applied without pruning. */
export async function listWebhooks(client: KubeClient, type: Stage): Promise<WebhookConfiguration[]> {
  const results = await Promise.allSettled(
    CONFIGURATION_NAMES.map((name) => getObject<WebhookConfiguration>(client, getConfigurationApi(type), name)),
  );
  const configurations = results.flatMap((result) => (result.status === "fulfilled" && result.value) || []);
  for (const result of results) {
    // A role may grant access to only one of the two names.
    const isIgnorable = result.status === "fulfilled" || (configurations.length > 0 && hasStatus(result.reason, 403));
    if (!isIgnorable) throw result.reason;
  }
  const getCreationTime = ({ metadata }: WebhookConfiguration): number => Date.parse(metadata.creationTimestamp ?? "");
  // Until the routes controller has disabled one, the newer one is assumed to be active.
  return configurations.sort(
    (a, b) => Number(isDisabled(a)) - Number(isDisabled(b)) || getCreationTime(b) - getCreationTime(a),
  );
}

/** Returns the active configuration of `type`. */
export async function getWebhooks(client: KubeClient, type: Stage): Promise<WebhookConfiguration | undefined> {
  return (await listWebhooks(client, type))[0];
}

/** Deletes the configurations, whose shards and native defaults the garbage collector then deletes. The label guards remain. */
export async function removeWebhooks(client: KubeClient): Promise<void> {
  for (const type of ["mutating", "validating"] as const) {
    for (const name of CONFIGURATION_NAMES) {
      await client
        .call("DELETE", `${getCollectionPath(getConfigurationApi(type), "v1")}/${name}`)
        .catch(ignoreStatus(404));
    }
  }
}

/** Returns the installation's settings, overridden by the flags. Uses the defaults if Classgate is not installed or RBAC forbids the read. */
export async function readInstallation(
  client: KubeClient,
  { tenantLabel }: InstallationFlags,
  labelFlag = "--tenant-label",
): Promise<Installation> {
  let recorded: Installation | undefined;
  let cause = "Classgate is not installed in this cluster";
  try {
    recorded = parseInstallation(await getWebhooks(client, "validating"));
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    cause = "no RBAC permission to read the ValidatingWebhookConfiguration classgate";
  }
  if (recorded === undefined && tenantLabel === undefined) {
    printWarning(`${cause}, so the default settings are assumed; ${labelFlag} sets another label`);
  }
  return { ...(recorded ?? DEFAULT_INSTALLATION), ...(tenantLabel && { tenantLabel }) };
}
