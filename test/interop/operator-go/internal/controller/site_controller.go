// Package controller reconciles Sites.
package controller

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	webv1 "example.com/site-operator/api/v1"
)

// SiteReconciler gives each Site a Deployment and a Service.
type SiteReconciler struct {
	client.Client
	Workers int
	Flaw    Flaw
}

// Reconcile brings one Site's children and status up to date.
func (r *SiteReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var site webv1.Site
	if err := r.Get(ctx, req.NamespacedName, &site); err != nil || !site.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.converge(ctx, &site)
	if err != nil {
		// Many operators log an error and return it too, so that it appears twice.
		ctrl.LoggerFrom(ctx).Error(err, "Site is not up to date")
	}
	return ctrl.Result{}, err
}

func (r *SiteReconciler) converge(ctx context.Context, site *webv1.Site) error {
	var content corev1.ConfigMap
	if err := r.Get(ctx, client.ObjectKey{Namespace: site.Namespace, Name: site.Spec.Content}, &content); err != nil {
		return fmt.Errorf("reading the content: %w", err)
	}
	if err := r.ensureService(ctx, site); err != nil {
		return fmt.Errorf("writing the Service: %w", err)
	}
	deployment, err := r.applyDeployment(ctx, site, &content)
	if err != nil {
		return fmt.Errorf("applying the Deployment: %w", err)
	}
	return r.updateStatus(ctx, site, deployment)
}

// SetupWithManager chooses the events that lead to Reconcile.
func (r *SiteReconciler) SetupWithManager(mgr ctrl.Manager) error {
	var siteFilter, contentFilter []predicate.Predicate
	switch r.Flaw {
	case IgnoredConflict:
		siteFilter = append(siteFilter, predicate.GenerationChangedPredicate{})
	case GenerationFilter:
		contentFilter = append(contentFilter, predicate.GenerationChangedPredicate{})
	}
	b := ctrl.NewControllerManagedBy(mgr).
		WithOptions(controller.Options{MaxConcurrentReconciles: r.Workers}).
		For(&webv1.Site{}, builder.WithPredicates(siteFilter...)).
		Owns(&appsv1.Deployment{}).
		Watches(&corev1.ConfigMap{}, handler.EnqueueRequestsFromMapFunc(r.sitesServing), builder.WithPredicates(contentFilter...))
	if r.Flaw != MissingOwns {
		b = b.Owns(&corev1.Service{})
	}
	return b.Complete(r)
}

func (r *SiteReconciler) sitesServing(ctx context.Context, content client.Object) []ctrl.Request {
	var sites webv1.SiteList
	if err := r.List(ctx, &sites, client.InNamespace(content.GetNamespace())); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list Sites")
		return nil
	}
	var requests []ctrl.Request
	for _, site := range sites.Items {
		if site.Spec.Content == content.GetName() {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&site)})
		}
	}
	return requests
}
