import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
// The chart's hook loads this file under narrow permissions: commands import their code only when they run.
import { createApplyDefinitionsCommand } from "./commands/apply-definitions.ts";
import { createCheckCommand } from "./commands/check.ts";
import { createClassesCommand } from "./commands/classes.ts";
import { createDoctorCommand } from "./commands/doctor.ts";
import { createDraftCommand } from "./commands/draft.ts";
import { createEventsCommand } from "./commands/events.ts";
import { createExplainCommand } from "./commands/explain.ts";
import { createExportCommand } from "./commands/export.ts";
import { createGrantCommand } from "./commands/grant.ts";
import { createGrantsCommand } from "./commands/grants.ts";
import { createImpactCommand } from "./commands/impact.ts";
import { createPreemptionsCommand } from "./commands/preemptions.ts";
import { createQuotaCommand } from "./commands/quota.ts";
import { createRemoveWebhooksCommand } from "./commands/remove-webhooks.ts";
import { createSandboxCommand } from "./commands/sandbox.ts";
import { createScanCommand } from "./commands/scan.ts";
import { createServeCommand } from "./commands/serve.ts";
import { createTestCommand } from "./commands/test.ts";

/** Returns the command line with every subcommand. `serve` finds the services' bundles relative to `entryUrl`. */
export function createProgram(name: string, entryUrl: string): Command {
  return new Command(name)
    .description(manifest.description)
    .version(manifest.version)
    .addCommand(createScanCommand())
    .addCommand(createDraftCommand())
    .addCommand(createCheckCommand())
    .addCommand(createTestCommand())
    .addCommand(createExportCommand())
    .addCommand(createImpactCommand())
    .addCommand(createClassesCommand())
    .addCommand(createExplainCommand())
    .addCommand(createGrantCommand())
    .addCommand(createGrantsCommand())
    .addCommand(createQuotaCommand())
    .addCommand(createDoctorCommand())
    .addCommand(createEventsCommand())
    .addCommand(createPreemptionsCommand())
    .addCommand(createSandboxCommand())
    .addCommand(createServeCommand(entryUrl))
    .addCommand(createApplyDefinitionsCommand(), { hidden: true })
    .addCommand(createRemoveWebhooksCommand(), { hidden: true });
}
