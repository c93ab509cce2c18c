export interface TrialEvent {
  type: 'trial';
}
