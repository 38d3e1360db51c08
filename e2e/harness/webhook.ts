import type { Sandbox } from "@classgate/sandbox";
import { onTestFinished } from "vitest";
import { startWebhook, type WebhookOptions } from "./webhook-server.ts";

/** Registers a webhook for creates and updates, until the test ends. */
export async function registerWebhook(sandbox: Sandbox, options: WebhookOptions): Promise<void> {
  onTestFinished(await startWebhook(sandbox, options));
}
