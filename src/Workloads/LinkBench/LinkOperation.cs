namespace IndexSim.Workloads;

internal enum LinkOperation
{
    GetLinksList,
    GetNode,
    AddLink,
    UpdateLink,
    UpdateNode,
    CountLink,
    DeleteLink,
    AddNode,
    DeleteNode,
    MultigetLink,
}
