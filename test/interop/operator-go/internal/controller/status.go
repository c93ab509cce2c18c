package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	"k8s.io/utils/ptr"

	webv1 "example.com/site-operator/api/v1"
)

func (r *SiteReconciler) updateStatus(ctx context.Context, site *webv1.Site, deployment *appsac.DeploymentApplyConfiguration) error {
	before := site.DeepCopy().Status
	rollout := ptr.Deref(deployment.Status, appsac.DeploymentStatusApplyConfiguration{})
	site.Status.ObservedGeneration = site.Generation
	site.Status.ReadyReplicas = ptr.Deref(rollout.ReadyReplicas, 0)

	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "RollingOut", ObservedGeneration: site.Generation}
	if ptr.Equal(rollout.ObservedGeneration, deployment.Generation) &&
		allAre(site.Spec.Replicas, rollout.Replicas, rollout.UpdatedReplicas, rollout.ReadyReplicas) {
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

func allAre(want int32, counts ...*int32) bool {
	for _, count := range counts {
		if ptr.Deref(count, 0) != want {
			return false
		}
	}
	return true
}
