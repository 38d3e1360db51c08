import { Command } from "commander";

/** The chart runs this after an install or an upgrade, for `global.classDefinitions`. */
export function createApplyDefinitionsCommand(): Command {
  return new Command("apply-definitions")
    .description("apply the ClassDefinition in each of the chart's ClusterRoles, once admission is ready")
    .argument("<role...>", "the names of the ClusterRoles")
    .action(async (roleNames: string[]) => {
      const { KubeClient } = await import("@classgate/kube");
      const { applyDefinitions } = await import("../cluster/apply-definitions.ts");
      const client = KubeClient.forService(process.env);
      await applyDefinitions(client, roleNames).finally(() => client.close());
    });
}
