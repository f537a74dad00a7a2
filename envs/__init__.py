"""The Gymnasium environments: one dynamics per problem, and the drivers that they share."""
