import { parseConfig } from "@classgate/config";
import { expect, test } from "vitest";
import { settings } from "./settings.ts";
import { createSinks } from "./sinks/factories.ts";

const { sinks, sinkUrl, retention } = settings;

test.each([
  [{ CLASSGATE_SINKS: "stdout,kafka" }, /CLASSGATE_SINKS/],
  [{ CLASSGATE_SINKS: "http" }, /CLASSGATE_SINK_URL must be set/],
  [{ CLASSGATE_SINK_URL: "not a url" }, /must be an http or https URL/],
  [{ CLASSGATE_SINK_URL: "file:///tmp/events" }, /must be an http or https URL/],
  [{ CLASSGATE_SINK_URL: "https://me:secret@example.com" }, /^(?!.*secret).*must not contain credentials/],
  [{ CLASSGATE_RETENTION: "0" }, /CLASSGATE_RETENTION/],
])("%j is rejected", (env, message) => {
  expect(() => createSinks(parseConfig({ sinks, sinkUrl, retention }, env), undefined)).toThrow(message);
});
