import { Command } from "commander";

/** The charts run this before an uninstall, so that no request waits on a service that is being deleted. */
export function createRemoveWebhooksCommand(): Command {
  return new Command("remove-webhooks")
    .description("delete Classgate's webhook configurations, as the first step of uninstalling")
    .action(async () => {
      const { KubeClient } = await import("@classgate/kube");
      const { removeWebhooks } = await import("../cluster/webhooks.ts");
      const client = KubeClient.forService(process.env);
      await removeWebhooks(client).finally(() => client.close());
    });
}
