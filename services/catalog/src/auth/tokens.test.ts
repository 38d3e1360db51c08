import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createTokenAuthenticator } from "./tokens.ts";

const alice = { username: "alice", groups: [] };
const HOUR_MS = 3_600_000;

test("a token is reviewed once while it is cached, valid or invalid", async () => {
  const review = vi.fn(async (token) => (token === "good" ? alice : undefined));
  const authenticate = createTokenAuthenticator({ review, ttlMs: HOUR_MS });
  for (let round = 0; round < 2; round++) {
    expect(await Promise.all(["good", "bad", "good"].map(authenticate))).toEqual([alice, undefined, alice]);
  }
  expect(review).toHaveBeenCalledTimes(2);
});

test("a revoked token stops working, and a failed review is a 503 that is not cached", async () => {
  const review = vi
    .fn()
    .mockRejectedValueOnce(new Error("down"))
    .mockResolvedValueOnce(alice)
    .mockResolvedValue(undefined);
  const authenticate = createTokenAuthenticator({ review, ttlMs: 5 });
  await expect(authenticate("token")).rejects.toMatchObject({ code: 503 });
  expect(await authenticate("token")).toBe(alice);
  await sleep(20);
  expect(await authenticate("token")).toBeUndefined();
});

test("a burst of new tokens is rejected with 429, and a known caller is still authenticated", async () => {
  const review = vi.fn(async (token) => (token === "good" ? alice : undefined));
  const authenticate = createTokenAuthenticator({ review, ttlMs: 5 });
  await authenticate("good");
  await sleep(20);
  const burst = Promise.allSettled(Array.from({ length: 5000 }, (_, index) => authenticate(`junk-${index}`)));
  expect(await authenticate("good")).toBe(alice);
  const codes = (await burst).flatMap(({ reason }) => reason?.code ?? []);
  expect(new Set(codes)).toEqual(new Set([429]));
  expect(review).toHaveBeenCalledTimes(5002 - codes.length);
});

test("the cache evicts its oldest users when it is full", async () => {
  const review = vi.fn(async () => ({ username: "alice", groups: ["g".repeat(1_000_000)] }));
  const authenticate = createTokenAuthenticator({ review, ttlMs: HOUR_MS });
  for (const token of ["a", "b", "c", "d", "d", "a"]) await authenticate(token);
  expect(review).toHaveBeenCalledTimes(5);
});
