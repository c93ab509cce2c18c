import type {KubeObject} from '../model/object.js';
import type {Widget} from './resources.js';

const spec = {
  type: 'object',
  required: ['size', 'color'],
  properties: {
    size: {type: 'integer', minimum: 1, maximum: 10},
    color: {type: 'string', enum: ['red', 'green', 'blue']},
    note: {type: 'string', maxLength: 80},
    settings: {type: 'object', maxProperties: 16, additionalProperties: {type: 'string', maxLength: 80}},
    secretName: {
      description: 'A Secret in the same namespace. The Widget is not Ready until it exists.',
      type: 'string',
      maxLength: 253,
      pattern: '^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$',
    },
  },
};

const status = {
  type: 'object',
  // Variants of the controller report fields of their own.
  'x-kubernetes-preserve-unknown-fields': true,
  properties: {
    observedGeneration: {type: 'integer', format: 'int64'},
    conditions: {
      type: 'array',
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['type'],
      items: {
        type: 'object',
        required: ['type', 'status'],
        properties: {
          type: {type: 'string'},
          status: {type: 'string', enum: ['True', 'False', 'Unknown']},
          reason: {type: 'string'},
          message: {type: 'string'},
          lastTransitionTime: {type: 'string', format: 'date-time'},
        },
      },
    },
  },
};

export const widgetCrd: KubeObject = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: {name: 'widgets.example.com'},
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: {kind: 'Widget', listKind: 'WidgetList', plural: 'widgets', singular: 'widget'},
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        subresources: {status: {}},
        additionalPrinterColumns: [
          {name: 'Size', type: 'integer', jsonPath: '.spec.size'},
          {name: 'Color', type: 'string', jsonPath: '.spec.color'},
          {name: 'Ready', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].status'},
        ],
        schema: {openAPIV3Schema: {type: 'object', required: ['spec'], properties: {spec, status}}},
      },
    ],
  },
};

export const sampleWidget: Widget = {
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: {name: 'sample'},
  spec: {size: 3, color: 'blue'},
};
