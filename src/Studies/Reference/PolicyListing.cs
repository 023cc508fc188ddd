namespace IndexSim.Studies.Reference;

/// <summary>A policy that a scenario can name.</summary>
/// <param name="Family">What kind of policy it is, such as "cache policy".</param>
/// <param name="Listing">Its name, what it does, and its own keys.</param>
/// <param name="Accuracy">What is known of its accuracy, in whole sentences.</param>
public sealed record PolicyListing(string Family, KeyListing Listing, string Accuracy);
