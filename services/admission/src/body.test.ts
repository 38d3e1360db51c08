import { PassThrough } from "node:stream";
import { finished } from "node:stream/promises";
import { expect, test } from "vitest";
import { BodyReader } from "./body.ts";

const MIB = 1024 * 1024;
const createJsonString = (unit, count) => `"${unit.repeat(count)}"`;

function createRequest(text) {
  const bytes = Buffer.from(text);
  const request = Object.assign(new PassThrough(), { headers: { "content-length": `${bytes.length}` } });
  for (let offset = 0; offset < bytes.length; offset += 65_521) request.write(bytes.subarray(offset, offset + 65_521));
  return request.end();
}
const getStatusCode = (reading) =>
  reading.then(
    () => 200,
    ({ status }) => status,
  );

test.each([
  ["two objects of 3 MiB of `<`", () => createJsonString("\\u003c", 6 * MIB)],
  ["two objects of 3 MiB of `{`", () => createJsonString("{", 6 * MIB)],
  ["characters that span two chunks", () => createJsonString("€", 100_000)],
  ["two stored objects of nothing but empty ones", () => `[${"{},".repeat(MIB)}{}]`],
  [
    "the deepest nesting that the API server reads",
    () => `${"[".repeat(10_002)}${createJsonString("a", MIB)}${"]".repeat(10_002)}`,
  ],
])("%s are read completely", async (_, createBody) => {
  const text = createBody();
  expect((await new BodyReader().read(createRequest(text))) === text).toBe(true);
});

test.each([
  ["7 MiB", () => createJsonString("a", 8 * MIB)],
  ["objects and lists", () => `[${"[],".repeat(1_200_000)}]`],
  ["deep", () => "[".repeat(100_000)],
])("above the limit of %s the error names the limit, and the rest is still received", async (limit, createBody) => {
  const request = createRequest(createBody());
  await expect(new BodyReader().read(request)).rejects.toMatchObject({
    status: 413,
    message: expect.stringContaining(limit),
  });
  await finished(request);
});

test("large bodies share a budget until they are released, and small bodies do not", async () => {
  const bodies = new BodyReader();
  const large = createJsonString("a", 6 * MIB);
  const requests = Array.from({ length: 5 }, () => createRequest(large));
  const statusCodes = [];
  for (const request of requests.slice(0, 4)) statusCodes.push(await getStatusCode(bodies.read(request)));
  expect(statusCodes).toEqual([200, 200, 200, 429]);
  expect(await bodies.read(createRequest("{}"))).toBe("{}");
  bodies.release(requests[3]);
  bodies.release(requests[0]);
  expect(await getStatusCode(bodies.read(requests[4]))).toBe(200);
});

test("a truncated body is a 408", async () => {
  const request = Object.assign(new PassThrough(), { headers: { "content-length": "10" } });
  const reading = new BodyReader().read(request);
  request.destroy();
  expect(await getStatusCode(reading)).toBe(408);
});

test("a request that was read has no listener that references its body", async () => {
  const request = createRequest("{}");
  expect(await new BodyReader().read(request)).toBe("{}");
  expect(["data", "end", "close"].map((event) => request.listenerCount(event))).toEqual([0, 0, 0]);
});
