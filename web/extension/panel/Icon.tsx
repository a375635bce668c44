const PATHS = {
  settings: 'M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6',
  close: 'M6 6l12 12M18 6L6 18',
  tab: 'M3 19V7a2 2 0 0 1 2-2h5l2 4h7a2 2 0 0 1 2 2v8z',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  check: 'M5 13l4 4L19 7',
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
