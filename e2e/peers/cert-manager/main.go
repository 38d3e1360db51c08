// Runs cert-manager's controllers for Ingresses, Certificates and self-signed ClusterIssuers.
//
// cert-manager's own main package is in a nested Go module that no module proxy serves, so `go install` cannot build it.
package main

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/cert-manager/cert-manager/pkg/controller"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificate-shim/ingresses"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/approver"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/selfsigned"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/issuing"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/keymanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/readiness"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/requestmanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/trigger"
	_ "github.com/cert-manager/cert-manager/pkg/controller/clusterissuers"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/selfsigned"
)

const workerCount = 2

func main() {
	ctx := context.Background()
	factory, err := controller.NewContextFactory(ctx, controller.ContextOptions{
		Kubeconfig:    os.Getenv("KUBECONFIG"),
		IssuerOptions: controller.IssuerOptions{ClusterResourceNamespace: os.Getenv("NAMESPACE")},
	})
	if err != nil {
		log.Fatalf("create the context factory: %v", err)
	}
	for name, construct := range controller.Known() {
		runner, err := construct(factory)
		if err != nil {
			log.Fatalf("create controller %s: %v", name, err)
		}
		go func() { log.Fatalf("controller %s stopped: %v", name, runner.Run(workerCount, ctx)) }()
	}

	shared, err := factory.Build()
	if err != nil {
		log.Fatalf("create the shared context: %v", err)
	}
	shared.SharedInformerFactory.Start(ctx.Done())
	shared.KubeSharedInformerFactory.Start(ctx.Done())

	http.HandleFunc("/readyz", func(http.ResponseWriter, *http.Request) {})
	log.Fatal(http.ListenAndServe(os.Getenv("HEALTH_ADDRESS"), nil))
}
