import { z } from "zod";
import { emailAddress } from "@/lib/people/manage-people";
import { outboundUrl } from "@/lib/platform/outbound";

export const slackApi = "https://slack.com/api";

const line = (most: number): z.ZodString =>
  z
    .string()
    .trim()
    .regex(
      new RegExp(`^[^\\p{Cc}\\p{Cs}]{0,${most}}$`, "u"),
      `Use one line of at most ${most} characters`,
    );

/** Whether messages carry the consequence sentence, which quotes parameters. */
const withSentence = z.boolean().default(false);

const email = z
  .object({
    kind: z.literal("email"),
    host: z
      .string()
      .trim()
      .pipe(
        z.union([z.hostname(), z.ipv6()], "Give the server's name alone, such as smtp.example.com"),
      ),
    port: z.coerce.number<string | number>("Give a number").int().min(1).max(65535),
    security: z.enum(["starttls", "tls", "none"]).default("starttls"),
    user: line(254).default(""),
    from: emailAddress,
    withSentence,
  })
  .refine(({ user, security }) => !user || security !== "none", {
    path: ["security"],
    error: "A password is sent only over an encrypted connection. Choose STARTTLS or TLS",
  });

const slack = z
  .object({
    kind: z.literal("slack"),
    /** Where every request is posted, or those of `teamId` if that is given. */
    channel: line(100).default(""),
    teamId: z.uuid().optional(),
    /** Whether people are also sent their own. */
    direct: z.boolean().default(false),
    url: outboundUrl.default(slackApi),
    withSentence,
  })
  .refine(({ channel, direct }) => channel || direct, {
    path: ["channel"],
    error: "Name a Slack channel, or turn on direct messages",
  });

const webhook = z.object({
  kind: z.literal("webhook"),
  url: outboundUrl,
  /** Only this agent's proposals. */
  agentId: z.uuid().optional(),
  withSentence,
});

const settings = z.discriminatedUnion("kind", [email, slack, webhook]);

export type Settings = z.output<typeof settings>;
export type SettingsOf<Kind> = Extract<Settings, { kind: Kind }>;

export const channelInput = z
  .object({
    id: z.uuid().optional(),
    /** Empty keeps the one that is stored. */
    credential: z
      .string()
      .max(1000)
      .regex(/^\P{Cc}*$/u, "Use one line")
      .default(""),
  })
  .and(settings);

export function hostOf(channel: Settings): string {
  return channel.kind === "email" ? channel.host : new URL(channel.url).hostname;
}
