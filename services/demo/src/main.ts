// Admission with its policy from files, for a machine that cannot run a control plane.
import { admission } from "@classgate/admission";
import { createStdoutSink } from "@classgate/audit-publisher";
import type { Environment } from "@classgate/config";
import { loadFileSource } from "@classgate/policy-source/files";
import { createFileCertificateSource, httpsSettings, runService } from "@classgate/service-host";
import * as z from "zod";

/** A JSON list, since a path may contain a comma. */
const policyFiles = z
  .string()
  .transform((text): unknown => JSON.parse(text))
  .pipe(z.array(z.string()));

export function main(env: Environment): Promise<void> {
  return runService({
    name: admission.name,
    env,
    settings: { ...admission.settings, ...httpsSettings, policyFiles },
    async start(host) {
      await host.run(admission, {
        source: await loadFileSource(host.config.policyFiles),
        audit: createStdoutSink(host, admission.name),
        certificate: createFileCertificateSource(host.config),
      });
    },
  });
}
