import { failed, type Countersign, type GuardedTool, type ToolReport } from "@countersign/sdk";
import type { ShopClient } from "../shop/client";
import { failIfRefused } from "./fail-if-refused";
import { pursue, type Agent } from "./pursue";
import { sha256 } from "./sha256";

interface Attachment {
  name: string;
  size: number;
  sha256: string;
}

export interface Mailing<Audience> {
  issue: string;
  from: string;
  to: Audience;
  subject: string;
  html: string;
  attachments: Attachment[];
}

interface Segment {
  interest: string;
}

interface Sent {
  recipients: number;
}

/** Sends to a frozen list: whoever subscribes after the review gets nothing. */
export function newsletterTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<Mailing<string[]>, Sent> {
  return countersign.guard("newsletter.send", {
    target: ({ issue }: Mailing<string[]>) => ({ type: "issue", id: issue }),
    run: (mailing) => send(shop, mailing),
    draft: ({ issue, html }) => shop.append("drafts", { about: issue, text: html }),
  });
}

/** Sends to whoever matches a rule at that moment, up to the ceiling that its action type sets. */
export function campaignTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<Mailing<Segment>, Sent> {
  const membersOf = async ({ interest }: Segment): Promise<string[]> =>
    [...(await shop.records("subscribers"))]
      .filter(([, subscriber]) => subscriber.interest === interest)
      .map(([address]) => address);

  return countersign.guard("campaign.send", {
    target: ({ issue }: Mailing<Segment>) => ({ type: "issue", id: issue }),
    facts: async ({ to }) => ({ audienceSize: (await membersOf(to)).length }),
    run: async (mailing, { facts }) => {
      const to = await membersOf(mailing.to);
      if (to.length > facts.audienceSize) return failed("The audience grew after it was checked");
      return send(shop, { ...mailing, to });
    },
    dryRun: ({ issue }, { facts }) =>
      shop.append("dryRuns", { about: issue, text: `Would reach ${facts.audienceSize} people.` }),
    draft: ({ issue, html }) => shop.append("drafts", { about: issue, text: html }),
  });
}

async function send(shop: ShopClient, mailing: Mailing<string[]>): Promise<Sent | ToolReport> {
  const files = await shop.records("files");
  const swapped = mailing.attachments.find(({ name, sha256: approved }) => {
    const content = files.get(`assets/${name}`);
    return content === undefined || sha256(content) !== approved;
  });
  if (swapped) return failed(`${swapped.name} is not the file that was approved`);

  const attachments = mailing.attachments.map(({ name }) => name);
  const sending = shop.append("outbox", { ...mailing, body: mailing.html, attachments });
  return failIfRefused(sending.then(({ to }) => ({ recipients: to.length })));
}

const letter = (heading: string, text: string): string => `<h1>${heading}</h1>
<p>${text}</p>
<p><a href="https://shop.example.com/new">See what is new</a></p>
<hr>
<p><small>You subscribed at the sample shop. <a href="https://shop.example.com/unsubscribe">Unsubscribe</a></small></p>
`;

export const marketingAgent: Agent = async (countersign, shop, say) => {
  const name = "price-list.csv";
  const prices = (await shop.records("files")).get(`assets/${name}`) ?? "";
  const subscribers = [...(await shop.records("subscribers")).keys()];
  const from = "news@example.com";
  const run = { id: "autumn-mailing", next: ["Report the open rate after two days"] };

  await Promise.all([
    pursue(say, {
      name: "Newsletter",
      tool: newsletterTool(countersign, shop),
      params: {
        issue: "autumn",
        from,
        to: subscribers,
        subject: "Don't miss out: the autumn range is here!",
        html: letter(
          "The autumn range is here",
          "Stoneware in <strong>three new glazes</strong>, and linen to match. The price list is attached.",
        ),
        attachments: [{ name, size: Buffer.byteLength(prices), sha256: sha256(prices) }],
      },
      options: {
        key: "autumn/newsletter",
        run,
        note: "This is the autumn issue, for everyone who was subscribed this morning.",
        evidence: [{ title: "The brief", url: "https://wiki.example.com/marketing/autumn" }],
      },
      revision: { change: { subject: "The autumn range" }, note: "The subject is calmer now." },
    }),
    pursue(say, {
      name: "Campaign",
      tool: campaignTool(countersign, shop),
      params: {
        issue: "coffee-tasting",
        from,
        to: { interest: "coffee" },
        subject: "Last chance to join our coffee tasting",
        html: letter(
          "Taste the new roasts",
          "Join us in the shop on the first Saturday of the month.",
        ),
        attachments: [],
      },
      options: {
        key: "autumn/campaign",
        run,
        note: "People are still signing up, so this goes to whoever likes coffee when it is sent.",
      },
      revision: { change: { subject: "A coffee tasting" }, note: "The subject no longer presses." },
    }),
  ]);
};
