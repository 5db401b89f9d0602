import { passwordLink } from "@/lib/people/links";
import { disablePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { anAction, barriersOn, button, expect, fillSignIn, packetOf, test } from "./fixtures";

test("every page sends a signed-out browser to sign in, and shows it nothing", async ({
  request,
  agent,
}) => {
  const { id } = await agent.propose({ action: anAction({ marker: "for-reviewers-only" }) });
  for (const path of ["/", "/inbox", "/history", "/agents", `/proposals/${id}`]) {
    for (const headers of [{}, { rsc: "1" }, { authorization: `Bearer ${agent.key}` }]) {
      const text = await (await request.get(path, { headers })).text();
      expect(text).toContain("sign-in");
      expect(text).not.toContain("for-reviewers-only");
      expect(text).not.toContain(agent.name);
    }
  }
  for (const path of ["/inbox/rows", "/inbox/events"]) {
    expect((await request.get(path)).status()).toBe(401);
  }
});

test("a wrong password is refused, and the right one leads back to the packet", async ({
  page,
  account,
  agent,
}) => {
  const { url } = await agent.propose({ action: anAction() });
  await page.goto(url);
  await fillSignIn(page, account.email, "not the password");
  await expect(page.getByText("do not match an account")).toBeVisible();
  expect(await barriersOn(page)).toEqual([]);

  await fillSignIn(page, account.email.toUpperCase());
  await expect(packetOf(page)).toBeVisible();
  expect(page.url()).toBe(url);
});

for (const next of ["//elsewhere.invalid", "/\\elsewhere.invalid", "/.//elsewhere.invalid"]) {
  test(`signing in does not follow ${next}`, async ({ page, account, service }) => {
    await page.goto(`/sign-in?next=${encodeURIComponent(next)}`);
    await fillSignIn(page, account.email);
    await expect(page).toHaveURL(`${service.url}/inbox`);
  });
}

test("a cookie kept from before signing out is of no use", async ({ reviewer, context }) => {
  const cookies = await context.cookies();
  expect(cookies.find(({ name }) => name.endsWith("session-token"))).toMatchObject({
    httpOnly: true,
    sameSite: "Lax",
  });
  await button(reviewer, "Sign out").click();
  await expect(reviewer).toHaveURL(/sign-in/);

  await context.addCookies(cookies);
  await reviewer.goto("/history");
  await expect(reviewer).toHaveURL(/sign-in/);
});

test("disabling someone ends their session on the next request", async ({ reviewer, account }) => {
  await disablePerson(operator, account.email);
  await reviewer.goto("/history");
  await expect(reviewer).toHaveURL(/sign-in/);
  await fillSignIn(reviewer, account.email);
  await expect(reviewer.getByText("do not match an account")).toBeVisible();
});

test("a link sets a new password and ends the old sessions", async ({
  reviewer,
  account,
  browserOf,
}) => {
  const other = await browserOf();
  await other.goto(await passwordLink(operator, account.email));
  await other.getByLabel("Password").fill("a different password");
  await button(other, "Save and sign in").click();
  await expect(other).toHaveURL(/inbox/);

  await reviewer.goto("/inbox");
  await fillSignIn(reviewer, account.email, "a different password");
  await expect(reviewer).toHaveURL(/inbox$/);
});

test("pages forbid framing, and run no script that is not theirs", async ({ browserOf }) => {
  const page = await browserOf();
  const headers = (await page.goto("/sign-in"))!.headers();
  expect(headers["content-security-policy"]).toContain("frame-ancestors 'none'");
  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) =>
          resolve(event.violatedDirective),
        );
        document.body.insertAdjacentHTML(
          "beforeend",
          `<img src="/none" onerror="document.title='ran'">`,
        );
      }),
  );
  expect(blocked).toContain("script-src");
  expect(await page.title()).not.toBe("ran");
});

test("the numeric loopback address leads to the origin that forms work on", async ({
  page,
  service,
}) => {
  await page.goto(`http://127.0.0.1:${service.port}/sign-in`);
  await expect(page).toHaveURL(`${service.url}/sign-in`);
});
