import { Hash, Mail, Webhook } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import * as actions from "@/app/(signed-in)/settings/notifications/actions";
import type { Result } from "@/app/_server/action";
import type { Settings } from "@/lib/notifications/channel-input";
import type { ChannelSummary, Filters } from "@/lib/notifications/log";
import { useToast } from "../shell/toasts";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Notice, Problem } from "../ui/notice";
import { Snippet } from "../ui/snippet";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { useAction } from "../ui/use-action";
import { usePanels } from "../ui/use-panels";
import { ChannelForm } from "./channel-form";
import { DeliveryLog } from "./delivery-log";

const kinds = {
  email: ["Email", Mail],
  slack: ["Slack", Hash],
  webhook: ["Webhook", Webhook],
} as const;

function whereTo(settings: Settings, { teams, agents }: Filters): string {
  const only = (among: Filters["teams"], id?: string): string =>
    id ? ` for ${among.find((one) => one.id === id)?.name ?? "nobody"}` : "";
  if (settings.kind === "email") return `From ${settings.from} through ${settings.host}`;
  if (settings.kind === "webhook") return settings.url + only(agents, settings.agentId);
  const { channel, teamId, direct } = settings;
  return [channel && channel + only(teams, teamId), direct && "Direct messages"]
    .filter(Boolean)
    .join(". ");
}

export function ChannelRow({
  channel,
  filters,
  secret,
  onSecret,
}: {
  channel: ChannelSummary;
  filters: Filters;
  secret?: string;
  onSecret: (secret?: string) => void;
}): ReactNode {
  const { id, settings, enabled, problem, counts } = channel;
  const [title, Icon] = kinds[settings.kind];
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem: refusal } = useAction();
  const { open, close, opener } = usePanels<"edit" | "rotate" | "remove">();
  // A test that fails is in the log too.
  const does = (call: () => Promise<Result<void>>, done: string): object => ({
    "aria-disabled": busy || undefined,
    onClick: () =>
      run(
        () => call().finally(() => router.refresh()),
        () => toast(done),
      ),
  });
  return (
    <li aria-label={title} className="grid grid-cols-1 gap-2 px-4 py-3">
      <div>
        <h3 className="flex flex-wrap items-center gap-x-2 font-semibold">
          <Icon aria-hidden className="size-4 text-soft" /> {title}
          {enabled ? problem && <Tag tone="bad">failing</Tag> : <Tag>off</Tag>}
          {settings.withSentence && <Tag tone="warn">quotes parameters</Tag>}
        </h3>
        <p className="text-sm wrap-anywhere text-soft">
          <Text>{whereTo(settings, filters)}</Text>
        </p>
      </div>
      <Problem>{refusal ?? problem ?? undefined}</Problem>
      <div className="flex flex-wrap gap-2">
        <Button
          small
          {...does(
            () => actions.testChannelAction({ id }),
            "The test was accepted. Check that it arrived.",
          )}
        >
          Send a test
        </Button>
        {(counts.failed ?? (problem && counts.pending)) && (
          <Button
            small
            {...does(() => actions.retryChannelAction({ id }), "It is being tried again.")}
          >
            Retry now
          </Button>
        )}
        <Button small {...opener("edit")}>
          Edit
        </Button>
        {settings.kind === "webhook" && (
          <Button small {...opener("rotate")}>
            New secret
          </Button>
        )}
        <Button
          small
          {...does(
            () => actions.switchChannelAction({ id, enabled: !enabled }),
            enabled ? "It is off. What happens meanwhile is not sent later." : "It is on.",
          )}
        >
          {enabled ? "Turn off" : "Turn on"}
        </Button>
        <Button small {...opener("remove")}>
          Remove
        </Button>
      </div>
      {open === "edit" && <ChannelForm {...{ id, settings, filters }} onClose={close} />}
      {open === "rotate" && (
        <ConfirmForm
          confirm="Confirm new secret"
          send={() => actions.rotateSecretAction({ id })}
          onDone={onSecret}
          onClose={close}
        >
          <p>For a day, each call is signed with both the present secret and the new one.</p>
        </ConfirmForm>
      )}
      {open === "remove" && (
        <ConfirmForm
          confirm="Confirm removal"
          look="bad"
          send={() => actions.removeChannelAction({ id })}
          onClose={close}
        >
          <p>Its credential and its log are deleted, and what waits is not sent.</p>
        </ConfirmForm>
      )}
      {secret && (
        <>
          <Notice tone="good" role="status">
            <b>Give this secret to the receiver,</b> which checks each call with a Standard Webhooks
            library. It cannot be shown again.
          </Notice>
          <Snippet label="Signing secret">{secret}</Snippet>
          <Button small className="justify-self-start" onClick={() => onSecret()}>
            Hide the secret
          </Button>
        </>
      )}
      <DeliveryLog {...channel} />
    </li>
  );
}
