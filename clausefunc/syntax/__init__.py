"""Sentences, trees and what follows from them by rule."""
