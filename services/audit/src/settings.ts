import { sinkNames, topicNames } from "@classgate/audit-events";
import { publisherSettings } from "@classgate/audit-publisher";
import { streamSettings } from "@classgate/bus";
import { setting } from "@classgate/config";
import { jobKindSchema } from "@classgate/policy";
import { preemptionSettings } from "@classgate/preemptions";
import * as z from "zod";

const sinkUrl = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL", abort: true })
  .refine(
    (text) => !new URL(text).username && !new URL(text).password,
    "must not contain credentials: use the token file",
  );

const sinkFilterItem = z
  .string()
  .transform((text) => text.split(":"))
  .pipe(z.tuple([z.enum(sinkNames), z.enum(topicNames)]));

export const settings = {
  ...streamSettings,
  ...publisherSettings,
  ...preemptionSettings,
  jobKinds: setting.list(jobKindSchema).optional(),
  sinks: setting.list(z.enum(sinkNames)).default(["stdout"]),
  sinkFilters: setting.list(sinkFilterItem).default([]),
  sinkUrl: sinkUrl.optional(),
  sinkTokenFile: setting.file().optional(),
  // NATS counts nanoseconds in 64 bits, which a century fits.
  retention: setting
    .seconds()
    .min(1)
    .max(100 * 365 * 86_400)
    .default(30 * 86_400),
  retentionBytes: z.coerce
    .number({ error: "must be a number of bytes" })
    .int()
    .min(1024 * 1024)
    .default(4 * 1024 ** 3),
  scanInterval: setting.seconds().default(3600),
};
