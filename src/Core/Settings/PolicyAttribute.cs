namespace IndexSim.Core.Settings;

/// <summary>
/// Opens a setting that is an enum to any policy of a family. The enum's values are short names for built-in policies.
/// A scenario may name another, which then goes into the marked property and takes the enum's place.
/// </summary>
/// <param name="property">The name of the property, beside the enum, that holds such a policy's settings.</param>
[AttributeUsage(AttributeTargets.Property)]
public sealed class PolicyAttribute(string property) : Attribute
{
    public string Property => property;
}
