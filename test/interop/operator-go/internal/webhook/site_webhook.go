// Package webhook defaults and validates Sites.
package webhook

import (
	"context"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	webv1 "example.com/site-operator/api/v1"
)

// SetupWithManager serves both admission webhooks and, since the scheme has two versions of Site, /convert.
func SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewWebhookManagedBy(mgr).For(&webv1.Site{}).WithDefaulter(defaulter{}).WithValidator(validator{}).Complete()
}

type defaulter struct{}

func (defaulter) Default(ctx context.Context, object runtime.Object) error {
	ctrl.LoggerFrom(ctx).V(1).Info("Defaulting")
	if spec := &object.(*webv1.Site).Spec; spec.LogLevel == "" {
		spec.LogLevel = "info"
	}
	return nil
}

type validator struct{}

func (validator) ValidateCreate(ctx context.Context, object runtime.Object) (admission.Warnings, error) {
	ctrl.LoggerFrom(ctx).V(1).Info("Validating")
	if strings.HasSuffix(object.(*webv1.Site).Spec.Image, ":latest") {
		return nil, errors.New("spec.image must name a version, not latest")
	}
	return nil, nil
}

func (v validator) ValidateUpdate(ctx context.Context, _, object runtime.Object) (admission.Warnings, error) {
	return v.ValidateCreate(ctx, object)
}

func (validator) ValidateDelete(context.Context, runtime.Object) (admission.Warnings, error) {
	return nil, nil
}
