import { Component, type ReactNode } from 'react';

interface Props {
  to: ReactNode;
  children: ReactNode;
}

/** Shows `to` once its children have thrown. Without it React blanks the whole panel, and again on each reopening. */
export class Fallback extends Component<Props, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    return this.state.failed ? this.props.to : this.props.children;
  }
}
