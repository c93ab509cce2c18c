# Six versions of one Widget, so that a single kubectl apply makes a burst.
{apiVersion: example.com/v1, kind: Widget, metadata: {name: sample}, spec: {size: 4, color: blue}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: sample}, spec: {size: 9, color: blue}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: sample}, spec: {size: 2, color: blue}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: sample}, spec: {size: 8, color: blue}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: sample}, spec: {size: 1, color: blue}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: sample}, spec: {size: 5, color: blue}}
