"""Features from the weights' own libraries: python pretrained_peer.py REPOSITORY IN.npy OUT.npy

Run by pretrained.py, in an environment that has timm and transformers. IN holds images, channels
last. OUT gets a ResNet's pooled features, or DINOv2's last tokens.
"""

import sys

import numpy as np
import torch

if __name__ == "__main__":
    repository, source, out = sys.argv[1:]
    images = torch.from_numpy(np.load(source)).permute(0, 3, 1, 2)
    with torch.no_grad():
        if repository.startswith("timm/"):
            import timm

            name = repository.removeprefix("timm/")
            features = timm.create_model(name, pretrained=True, num_classes=0).eval()(images)
        else:
            from transformers import AutoModel

            features = AutoModel.from_pretrained(repository).eval()(images).last_hidden_state
    np.save(out, features.numpy())
