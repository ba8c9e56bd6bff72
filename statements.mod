!mod$ v1 sum:3d319e07d10f0a1a
module statements
type::sample
real(4)::place
real(4)::value
real(4)::other
end type
real(4),allocatable::u(:)
real(4),allocatable::v(:)
contains
subroutine one_pass(a,b,shaped,fixed)
real(4)::a(:,:)
real(4)::b(:,:)
type(sample)::shaped(:)
type(sample)::fixed(1_8:20_8)
end
subroutine two_statements(x,y,n)
integer(4)::n
real(4)::x(1_8:int(n,kind=8))
real(4)::y(1_8:int(n,kind=8))
end
subroutine other_elements(x,n,step,p,q,shaped)
integer(4)::n
real(4)::x(1_8:int(n,kind=8))
integer(4)::step
real(4),pointer::p(:)
real(4),pointer::q(:)
type(sample)::shaped(:)
end
end
