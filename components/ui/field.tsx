import clsx from "clsx";
import { useId, type ComponentProps, type ReactNode } from "react";

export const control =
  "min-h-11 w-full rounded-lg border border-edge bg-card px-2.5 py-1.5 text-lg placeholder:text-soft read-only:[input]:bg-page focus-visible:-outline-offset-1 md:min-h-9.5 md:text-base";

interface Labelled {
  label: ReactNode;
  hint?: ReactNode;
}

function Frame({
  label,
  hint,
  className,
  children,
}: Labelled & {
  className?: string;
  children: (props: { id: string; className: string; "aria-describedby"?: string }) => ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <div className={clsx("grid min-w-0 content-start gap-1", className)}>
      <label htmlFor={id} className="text-sm font-semibold wrap-anywhere">
        {label}
      </label>
      {children({ id, className: control, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-sm text-soft">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Input({
  label,
  hint,
  className,
  ...props
}: Labelled & ComponentProps<"input">): ReactNode {
  return <Frame {...{ label, hint, className }}>{(own) => <input {...own} {...props} />}</Frame>;
}

export function TextArea({
  label,
  hint,
  className,
  ...props
}: Labelled & ComponentProps<"textarea">): ReactNode {
  return (
    <Frame {...{ label, hint, className }}>
      {(own) => <textarea rows={2} dir="auto" {...own} {...props} />}
    </Frame>
  );
}

export function Select({
  label,
  hint,
  className,
  ...props
}: Labelled & ComponentProps<"select">): ReactNode {
  return <Frame {...{ label, hint, className }}>{(own) => <select {...own} {...props} />}</Frame>;
}

/** A checkbox or a radio button, with its label. */
export function Choice({ children, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <label className="flex min-h-6 cursor-pointer items-start gap-2 wrap-anywhere">
      <input type="checkbox" className="mt-0.75 size-4 shrink-0" {...props} />
      <span>{children}</span>
    </label>
  );
}

export function Choices({
  legend,
  className,
  children,
}: {
  legend: ReactNode;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 text-sm font-semibold">{legend}</legend>
      <div className={className ?? "grid gap-0.5"}>{children}</div>
    </fieldset>
  );
}
