import type { ReactNode } from "react";
import { saveChannelAction } from "@/app/(signed-in)/settings/notifications/actions";
import type { Settings, SettingsOf } from "@/lib/notifications/channel-input";
import type { Filters } from "@/lib/notifications/log";
import { ConfirmForm } from "../ui/confirm-form";
import { Choice, Input, Select } from "../ui/field";
import type { Typed } from "../ui/form";

type Draft<Kind = Settings["kind"]> = Kind extends string
  ? Partial<SettingsOf<Kind>> & { kind: Kind }
  : never;

const secretly = { name: "credential", type: "password", autoComplete: "new-password" };
const keeps = "Leave it empty to keep the one that is stored.";

function Only({
  among,
  all,
  ...props
}: {
  among: Filters["teams"];
  all: string;
  label: string;
  name: string;
  defaultValue?: string;
}): ReactNode {
  return (
    <Select {...props}>
      <option value="">{all}</option>
      {among.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}

function EmailInputs({ host, port = 587, security, user, from }: Draft<"email">): ReactNode {
  return (
    <>
      <Input
        label="SMTP server"
        name="host"
        defaultValue={host}
        placeholder="smtp.example.com"
        required
        autoFocus
      />
      <Input
        label="From address"
        name="from"
        type="email"
        defaultValue={from}
        placeholder="approvals@example.com"
        required
      />
      <Input label="Port" name="port" inputMode="numeric" defaultValue={port} required />
      <Select label="Encryption" name="security" defaultValue={security}>
        <option value="starttls">STARTTLS, usually on port 587</option>
        <option value="tls">TLS, usually on port 465</option>
        <option value="none">None, for a relay close by</option>
      </Select>
      <Input
        label="User name"
        name="user"
        defaultValue={user}
        autoComplete="off"
        hint="Empty if the server needs none."
      />
      <Input label="Password" {...secretly} hint={user ? keeps : undefined} />
    </>
  );
}

function SlackInputs({
  channel,
  teamId,
  direct,
  url,
  teams,
}: Draft<"slack"> & Pick<Filters, "teams">): ReactNode {
  return (
    <>
      <Input
        label="Bot token"
        {...secretly}
        className="sm:col-span-2"
        placeholder="xoxb-…"
        autoFocus
        hint={
          url
            ? keeps
            : "Of a Slack app with the scope chat:write. Direct messages also need users:read and users:read.email."
        }
      />
      <Input
        label="Slack channel"
        name="channel"
        defaultValue={channel}
        placeholder="#approvals"
        hint="Invite the app to it. Empty for direct messages alone."
      />
      <Only
        label="Post there"
        name="teamId"
        defaultValue={teamId}
        among={teams}
        all="What waits for anyone"
      />
      <div className="grid gap-2 sm:col-span-2">
        <Choice name="direct" defaultChecked={direct}>
          Also send people their own, by direct message
        </Choice>
        <details>
          <summary className="text-sm text-soft">
            Another address for Slack, such as GovSlack
          </summary>
          <Input
            label="API address"
            name="url"
            defaultValue={url}
            placeholder="https://slack.com/api"
            className="pt-2"
          />
        </details>
      </div>
    </>
  );
}

function WebhookInputs({
  url,
  agentId,
  agents,
}: Draft<"webhook"> & Pick<Filters, "agents">): ReactNode {
  return (
    <>
      <Input
        label="Address"
        name="url"
        type="url"
        defaultValue={url}
        placeholder="https://example.com/countersign"
        required
        autoFocus
      />
      <Only
        label="Call it for"
        name="agentId"
        defaultValue={agentId}
        among={agents}
        all="Every agent"
      />
    </>
  );
}

function settingsIn(
  kind: Settings["kind"],
  { text }: Typed,
): Parameters<typeof saveChannelAction>[0] {
  const common = { credential: text("credential"), withSentence: text("withSentence") !== "" };
  const given = (name: string): string | undefined => text(name) || undefined;
  if (kind === "webhook") return { kind, ...common, url: text("url"), agentId: given("agentId") };
  if (kind === "slack")
    return {
      kind,
      ...common,
      channel: text("channel"),
      teamId: given("teamId"),
      direct: text("direct") !== "",
      url: given("url"),
    };
  const security = (["tls", "none"] as const).find((one) => one === text("security"));
  return {
    kind,
    ...common,
    security,
    host: text("host"),
    port: text("port"),
    user: text("user"),
    from: text("from"),
  };
}

export function ChannelForm({
  id,
  settings,
  filters,
  ...ends
}: {
  id?: string;
  settings: Draft;
  filters: Filters;
  onDone?: (saved: { id: string; secret?: string }) => void;
  onClose: () => void;
}): ReactNode {
  return (
    <ConfirmForm
      confirm="Save channel"
      send={(typed) => saveChannelAction({ id, ...settingsIn(settings.kind, typed) })}
      {...ends}
    >
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        {settings.kind === "email" && <EmailInputs {...settings} />}
        {settings.kind === "slack" && <SlackInputs {...settings} teams={filters.teams} />}
        {settings.kind === "webhook" && <WebhookInputs {...settings} agents={filters.agents} />}
      </div>
      <Choice name="withSentence" defaultChecked={settings.withSentence}>
        Include the consequence sentence.{" "}
        <span className="text-soft">
          It quotes parameters, which then leave Countersign and can be read by whoever gets the
          message.
        </span>
      </Choice>
    </ConfirmForm>
  );
}
