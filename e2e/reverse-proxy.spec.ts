import { once } from "node:events";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import { generate } from "selfsigned";
import { removeProvider, saveProvider } from "@/lib/people/sign-on/provider";
import { operator } from "@/lib/platform/audit";
import { startProvider } from "@/test/identity-provider";
import { rawAgent } from "@/test/raw-agent";
import { freePort } from "./command";
import { anAction, answer, button, expect, fillSignIn, startService, test } from "./fixtures";

test.use({ ignoreHTTPSErrors: true });

test("behind an https proxy that drops the port, a link, both sign-ins and a decision all work", async ({
  page,
  context,
  service,
  account,
  agent,
}) => {
  const publicUrl = `https://localhost:${await freePort()}`;
  const inner = await startService(service.databaseUrl, { COUNTERSIGN_URL: publicUrl });
  const { private: key, cert } = await generate([{ name: "commonName", value: "localhost" }], {
    keySize: 2048,
    algorithm: "sha256",
  });
  const proxy = createServer({ key, cert }, (request, response) => {
    const headers = {
      ...request.headers,
      host: `127.0.0.1:${inner.port}`,
      "x-forwarded-host": "localhost",
    };
    const onward = forward(
      { host: "127.0.0.1", port: inner.port, path: request.url, method: request.method, headers },
      (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
    request.pipe(onward).on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
  });
  await once(proxy.listen(Number(new URL(publicUrl).port), "127.0.0.1"), "listening");
  const provider = await startProvider(`${publicUrl}/api/auth/callback/sso`);
  try {
    const proposal = await rawAgent(inner.url, agent.key).propose({ action: anAction() });
    expect(proposal.url).toBe(`${publicUrl}/proposals/${proposal.id}`);
    // This agent waits on the other node, which must hear of the decision.
    const waiting = agent.get(proposal, 30);

    await page.goto(proposal.url);
    await fillSignIn(page, account.email);
    await expect(page).toHaveURL(proposal.url);
    await answer(page, "Approve");
    expect((await waiting).status).toBe("approved");

    const session = (await context.cookies()).find(({ name }) => name.endsWith("session-token"));
    expect(session).toMatchObject({ secure: true, name: expect.stringMatching(/^__Secure-/) });
    await button(page, "Sign out").click();
    await expect(page).toHaveURL(`${publicUrl}/sign-in`);

    await saveProvider(operator, provider.settings);
    provider.accounts.set("one", { email: account.email, email_verified: true });
    await page.goto(proposal.url);
    await button(page, "Use single sign-on").click();
    await page.getByLabel("Subject").fill("one");
    await button(page, "Continue").click();
    await expect(page).toHaveURL(proposal.url);
    expect(inner.output()).not.toMatch(/error|failed/i);
  } finally {
    provider.stop();
    await removeProvider(operator);
    proxy.close().closeAllConnections();
    await inner.stop();
  }
});
