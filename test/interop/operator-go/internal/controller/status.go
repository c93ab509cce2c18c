package controller

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	webv1 "example.com/site-operator/api/v1"
)

func (r *SiteReconciler) updateStatus(ctx context.Context, site *webv1.Site, deployment *appsv1.Deployment) error {
	before := site.DeepCopy().Status
	rollout, want := deployment.Status, site.Spec.Replicas
	site.Status.ObservedGeneration = site.Generation
	site.Status.ReadyReplicas = rollout.ReadyReplicas

	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "RollingOut", ObservedGeneration: site.Generation}
	if rollout.ObservedGeneration == deployment.Generation &&
		rollout.Replicas == want && rollout.UpdatedReplicas == want && rollout.ReadyReplicas == want {
		ready.Status, ready.Reason = metav1.ConditionTrue, "RolledOut"
	}
	meta.SetStatusCondition(&site.Status.Conditions, ready)
	if r.Flaw == StatusTimestamp {
		site.Status.LastReconciled = ptr.To(metav1.NowMicro())
	}
	if equality.Semantic.DeepEqual(before, site.Status) {
		return nil
	}

	err := r.Status().Update(ctx, site)
	if r.Flaw == IgnoredConflict && apierrors.IsConflict(err) {
		return nil
	}
	return err
}
